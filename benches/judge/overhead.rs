pub fn spawn() {}
pub fn output() {}
pub fn startup() {}
pub fn accuracy() {}
