from .sizes import CAP
