foreach(folder graph net tool)
  add_subdirectory(${folder})
endforeach()
