//! Surveys as text, CSV, SVG and HTML.
