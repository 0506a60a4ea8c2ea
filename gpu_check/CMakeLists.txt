softshade_folder(gpu_check USES core shader effects LINKS ${CMAKE_DL_LIBS})
