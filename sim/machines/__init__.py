"""All that is particular to one machine: a folder for each, gathered in its `MachineSpec`."""
