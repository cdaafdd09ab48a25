foreach(folder abi model options os probes sequence contracts corpus exec criteria mutation search solving oracle writer app trace)
  add_subdirectory(${folder})
endforeach()
