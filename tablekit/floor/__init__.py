"""Many tables in one café: the protocol, a table's side of it, the floor's server and its pages."""
