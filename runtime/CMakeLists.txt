foreach(folder abi model options os probes sequence contracts corpus exec criteria search solving oracle writer app)
  add_subdirectory(${folder})
endforeach()
