//! Pure decisions on sites, uploads and masking.
