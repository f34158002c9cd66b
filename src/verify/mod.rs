//! Checks a problem: its inputs are legal, and each solution gets the verdict that it must.
