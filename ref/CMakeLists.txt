softshade_folder(ref USES core shader effects)
