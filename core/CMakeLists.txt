softshade_folder(core
  LINKS OpenMP::OpenMP_CXX ${SOFTSHADE_DEFLATE} ${SOFTSHADE_EXIF} ${SOFTSHADE_JPEG} OpenEXR::OpenEXR)
# The one file that is all someone else's code.
set_source_files_properties(stb.cc PROPERTIES COMPILE_OPTIONS -w)
