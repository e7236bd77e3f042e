add_dependencies(${name} installed_parts)
