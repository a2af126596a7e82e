// A variable's values. Each point keeps its bits, so that it is shown exactly.
/* exported readPoint, pointText */

// As value_type in value.h.
const ValueType = { INT: 1, UINT: 2, FLOAT: 3, DOUBLE: 4 };
const valueBits = new DataView(new ArrayBuffer(8));

function exactValue({ type, high, low }) {
    valueBits.setUint32(0, high);
    valueBits.setUint32(4, low);
    switch (type) {
        case ValueType.INT:
            return valueBits.getBigInt64(0);
        case ValueType.UINT:
            return valueBits.getBigUint64(0);
        case ValueType.FLOAT:
            return valueBits.getFloat32(4);
        default:
            return valueBits.getFloat64(0);
    }
}

// `nextItem` is the first item that was recorded after it.
function readPoint(details, time, nextItem) {
    const point = { time, nextItem, type: details.number(), high: details.number(), low: details.number(), number: 0 };
    point.number = Number(exactValue(point));
    return point;
}

// A float gets the fewest digits that read back as the same 32 bits.
function pointText(point) {
    if (point.type !== ValueType.FLOAT) {
        return String(exactValue(point));
    }
    const rounded = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) => Number(point.number.toPrecision(digits)));
    return String(rounded.find((tried) => Math.fround(tried) === point.number) ?? NaN);
}
