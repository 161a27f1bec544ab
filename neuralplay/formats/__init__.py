"""Reading and writing: project files, tables, links and exports."""
