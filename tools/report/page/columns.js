// Reads the columns that column.c wrote: numbers in 7-bit groups, in pieces of gzip, as base64.
/* exported readColumns */

class Column {
    constructor(bytes) {
        this.bytes = bytes;
        this.at = 0;
    }

    // Exact up to 2 ** 53.
    number() {
        let group = this.bytes[this.at++];
        let number = group & 127;
        for (let weight = 128; group > 127; weight *= 128) {
            group = this.bytes[this.at++];
            number += (group & 127) * weight;
        }
        return number;
    }

    signed() {
        const number = this.number();
        return number % 2 === 0 ? number / 2 : -(number + 1) / 2;
    }

    text(size) {
        return new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.bytes.subarray(this.at, (this.at += size)));
    }
}

async function unpackPiece(base64) {
    const text = atob(base64);
    const packed = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) {
        packed[i] = text.charCodeAt(i);
    }
    return new Uint8Array(
        await new Response(new Response(packed).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
    );
}

async function readColumn(script) {
    const pieces = await Promise.all(script.textContent.split("\n").filter(Boolean).map(unpackPiece));
    const bytes = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
    let size = 0;
    for (const piece of pieces) {
        bytes.set(piece, size);
        size += piece.length;
    }
    return [script.dataset.column, new Column(bytes)];
}

// By their names.
async function readColumns() {
    return Object.fromEntries(await Promise.all([...document.querySelectorAll("[data-column]")].map(readColumn)));
}
