//! The declared rules. Of those that match an op, the first in this order rewrites it.

mod amounts;
mod arithmetic;
mod arithmetic_shift;
mod bitwise;
mod casts;
mod comparisons;
mod flags;
mod fusion;
mod identities;
mod left_shift;
mod logical_shift;
mod masked_shift;
mod min_max;
mod narrowing;
mod selects;
mod shifts;
mod sign_bit;

use gpu_opt_rules::Topic;

pub static TOPICS: &[Topic] = &[
    Topic { title: "Identities", rules: identities::RULES },
    Topic { title: "Selects", rules: selects::RULES },
    Topic { title: "Shift amounts", rules: amounts::RULES },
    Topic { title: "Shifts that leave the sign bit", rules: sign_bit::RULES },
    Topic { title: "Left shifts of masked values", rules: masked_shift::RULES },
    Topic { title: "Left shifts", rules: left_shift::RULES },
    Topic { title: "Logical right shifts", rules: logical_shift::RULES },
    Topic { title: "Arithmetic right shifts", rules: arithmetic_shift::RULES },
    Topic { title: "All three shifts", rules: shifts::RULES },
    Topic { title: "Bitwise logic and funnel shifts", rules: bitwise::RULES },
    Topic { title: "Arithmetic and reassociation", rules: arithmetic::RULES },
    Topic { title: "Comparisons", rules: comparisons::RULES },
    Topic { title: "Extension and truncation", rules: casts::RULES },
    Topic { title: "Narrowing", rules: narrowing::RULES },
    Topic { title: "Fused multiply-add", rules: fusion::RULES },
    Topic { title: "Minimum and maximum", rules: min_max::RULES },
    Topic { title: "Flag inference", rules: flags::RULES },
];
