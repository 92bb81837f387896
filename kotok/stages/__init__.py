"""The base class of saved stages, and the layout. Each kind of stage has its own package."""
