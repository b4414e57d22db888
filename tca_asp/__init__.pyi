from .data.context import Context as Context
