"""Reading documents from files and writing them: archives, columns, file formats, and safe output."""
