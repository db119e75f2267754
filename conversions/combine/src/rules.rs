//! The declared rules. Of those that match an op, the first in this order rewrites it.

mod left_shift;

use gpu_opt_rules::Topic;

pub static TOPICS: &[Topic] = &[Topic { title: "Left shifts", rules: left_shift::RULES }];
