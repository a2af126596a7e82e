meta:
  id: tharsis_prof_framing
  title: Tharsis.prof multi-thread framing
  file-extension: despiker
  license: MIT
  ks-version: '0.11'
  endian: le
  imports:
    - tharsis_prof
doc: |
  Chunks of several threads' streams. tharsis-prof.md is normative.

  Kaitai Struct has no table in which to keep each thread's time, so every body is read as if it began at time 0.
  Its times are right only from its first checkpoint on, or in a thread's first chunk, and TIME-1 and CKPT-2 are not
  checked from one chunk to the next. A cut chunk is rejected whole.
seq:
  - id: chunks
    type: chunk
    repeat: eos
types:
  chunk:
    seq:
      - id: thread_index
        type: u4
        valid:
          max: 1023
        doc: MT-1.
      - id: len_body
        type: u4
        valid:
          min: 1
          max: _io.size - _io.pos
        doc: MT-2 and MT-4. The JavaScript runtime would take a size of 2^31 or more for a negative one.
      - id: body
        type: tharsis_prof
        size: len_body
