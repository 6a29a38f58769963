"""Does what the web pages ask of the kit. `tablekit.web.backend` lists what they may ask."""
