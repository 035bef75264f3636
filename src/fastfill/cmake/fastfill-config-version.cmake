# Any release that is at least as new as the one asked for will do.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/fastfill.h" _line REGEX "define FASTFILL_VERSION")
string(REGEX MATCH "[0-9]+[.][0-9.]+" PACKAGE_VERSION "${_line}")
if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
