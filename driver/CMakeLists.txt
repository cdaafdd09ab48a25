foreach(folder project verify cli)
  add_subdirectory(${folder})
endforeach()
