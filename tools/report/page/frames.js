// The frames that frame_list.c packed, with the explanation that it gave each.
/* global firstWhere */
/* exported FrameList */

// One thread's frames in the order they ended: all `total` of them, or some if the capture was too large.
// A place is an index here.
class FrameList {
    static #NOTES = { isCut: 1, isSpike: 2, hasWait: 4, isNotRunning: 8, isRough: 16, isUnexplained: 32 };
    static #GROWN = 64;
    static #GROWTH_FIGURES = 8;
    #growth;
    #unit;

    constructor([thread, total, count], { frameTimes, frameNotes, frameGrowth }, unit) {
        Object.assign(this, {
            thread,
            total,
            count,
            waits: new Map(),
            inOrder: new Uint32Array(count).map((_, place) => place),
        });
        for (const key of ["number", "notes", "growthAt"]) {
            this[key] = new Uint32Array(count);
        }
        for (const key of ["start", "end", "duration", "typical"]) {
            this[key] = new Float64Array(count);
        }
        [this.#growth, this.#unit] = [frameGrowth, unit];
        for (let [place, number, end, typical] = [0, 0, 0, 0]; place < count; place++) {
            this.start[place] = end + unit * frameTimes.signed();
            this.duration[place] = unit * frameTimes.number();
            this.end[place] = end = this.start[place] + this.duration[place];
            this.typical[place] = typical += unit * frameTimes.signed();
            this.number[place] = number += frameNotes.number();
            this.notes[place] = frameNotes.number();
            if (this.notes[place] & FrameList.#NOTES.hasWait) {
                this.waits.set(place, unit * frameTimes.number());
            }
            this.growthAt[place] = frameGrowth.at;
            for (let left = this.#grownCount(place) * FrameList.#GROWTH_FIGURES; left > 0; left--) {
                frameGrowth.number();
            }
        }
    }

    #grownCount(place) {
        return Math.floor(this.notes[place] / FrameList.#GROWN);
    }

    isSpike(place) {
        return (this.notes[place] & FrameList.#NOTES.isSpike) !== 0;
    }

    // Undefined past either end.
    at(place) {
        if (!(place in this.number)) {
            return undefined;
        }
        const [start, duration] = [this.start[place], this.duration[place]];
        const notes = Object.entries(FrameList.#NOTES).map(([key, bit]) => [key, (this.notes[place] & bit) !== 0]);
        return {
            place,
            thread: this.thread,
            number: this.number[place],
            start,
            duration,
            end: start + duration,
            typical: this.typical[place],
            wait: this.waits.get(place) ?? 0,
            ...Object.fromEntries(notes),
        };
    }

    // The names that grew in a frame, the culprit first. The frame's own time, outside its zones, has no name.
    grownIn({ place }) {
        this.#growth.at = this.growthAt[place];
        return Array.from({ length: this.#grownCount(place) }, () => {
            const [name, kind, calls, typicalCalls, ...times] = Array.from({ length: FrameList.#GROWTH_FIGURES }, () =>
                this.#growth.number(),
            );
            const [discount, self, typicalSelf, longest] = times.map((time) => time * this.#unit);
            return {
                name: name > 0 ? name - 1 : undefined,
                kind,
                calls,
                typicalCalls,
                self,
                typicalSelf,
                longest,
                growth: self - typicalSelf - discount,
            };
        });
    }

    // The place of the first frame with at least that number.
    placeOf(number) {
        return firstWhere(0, this.count, (place) => this.number[place] >= number);
    }

    withNumber(number) {
        const frame = this.at(this.placeOf(number));
        return frame?.number === number ? frame : undefined;
    }

    during(time) {
        const frame = this.at(firstWhere(0, this.count, (place) => this.end[place] > time));
        return frame?.start <= time ? frame : undefined;
    }
}
