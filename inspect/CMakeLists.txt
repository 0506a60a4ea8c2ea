softshade_folder(inspect USES core ref render video)
