"""Results as views of records, and those as text, JSON, CSV, LaTeX and HTML.

Importing a module of views registers them.
"""

from tca_asp.output import (  # noqa: F401
    concept_views,
    data_views,
    encoding_views,
    implication_views,
    reduct_views,
    rule_views,
)
