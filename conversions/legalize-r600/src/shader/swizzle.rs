//! Choosing selectors, so that a vector needs few channels and few copies.

use crate::assembled::Lane;
use gpu_opt_ir::{Builder, Ir};
use gpu_opt_mlir::{Type, Value};
use gpu_opt_r600::{Selector, Swizzle};

/// A register's channels, and the selectors that read them.
pub struct Swizzled {
    /// `None` where no selector reads.
    channels: [Option<Lane>; 4],
    pub selectors: Swizzle,
}

impl Swizzled {
    /// The best way to give each defined lane the bits that `selectors` read from `vector`.
    pub fn best(ir: &Ir, vector: Value, selectors: Swizzle) -> Self {
        let mut best = Self::compacted(ir, vector, selectors);
        best.place();
        best
    }

    /// Frees the channels that are undefined, that a selector can stand for, or that repeat another.
    fn compacted(ir: &Ir, vector: Value, selectors: Swizzle) -> Self {
        const ONE: u128 = 1.0_f32.to_bits() as u128;
        let mut channels = [None; 4];
        let moved: Swizzle = std::array::from_fn(|channel| {
            if !selectors.contains(&Selector::Channel(channel)) {
                return Selector::Unused;
            }
            match Lane::of(ir, vector, channel) {
                Lane::Poison | Lane::Undef => Selector::Unused,
                // By bits: -0.0 is a value like any other.
                Lane::Known(term) if term.bits() == Some(0) => Selector::Zero,
                Lane::Known(term) if term.bits() == Some(ONE) => Selector::One,
                lane => {
                    let first = channels.iter().position(|&held| held == Some(lane));
                    channels[first.unwrap_or(channel)] = Some(lane);
                    Selector::Channel(first.unwrap_or(channel))
                }
            }
        });
        Self { channels, selectors: compose(selectors, moved) }
    }

    /// The channel of another register that `channel` is a copy of.
    fn origin(&self, channel: usize) -> Option<usize> {
        match self.channels[channel]? {
            Lane::Of(_, origin) if origin < 4 => Some(origin),
            _ => None,
        }
    }

    /// Moves each copy to the channel that it came from, unless another such copy is there. Every
    /// exchange settles one channel for good, so there are at most four.
    fn place(&mut self) {
        for channel in 0..4 {
            while let Some(origin) = self.origin(channel)
                && self.origin(origin) != Some(origin)
            {
                self.channels.swap(channel, origin);
                let mut moved = Selector::IDENTITY;
                moved.swap(channel, origin);
                self.selectors = compose(self.selectors, moved);
            }
        }
    }

    /// Builds the register, unless some vector already has all of its channels in place.
    pub fn vector(&self, builder: &Builder, ty: Type) -> Value {
        let in_place = |channel: usize| match self.channels[channel]? {
            Lane::Of(vector, origin) if origin == channel && vector.ty() == ty => Some(vector),
            _ => None,
        };
        let mut used = (0..4).filter(|&channel| self.channels[channel].is_some());
        if let Some(whole) = used.next().and_then(in_place)
            && used.all(|channel| in_place(channel) == Some(whole))
        {
            return whole;
        }
        (0..4).fold(builder.poison(ty), |vector, channel| match self.channels[channel] {
            Some(lane) => builder.insert_lane(vector, channel, lane.build(builder, ty.element())),
            None => vector,
        })
    }
}

/// `selectors` after each channel has become what `moved` says.
fn compose(selectors: Swizzle, moved: Swizzle) -> Swizzle {
    selectors.map(|selector| match selector {
        Selector::Channel(channel) => moved[channel],
        constant => constant,
    })
}
