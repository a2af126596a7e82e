meta:
  id: tharsis_prof_2
  title: Tharsis.prof version 2
  file-extension: tprof2
  license: MIT
  ks-version: '0.11'
  endian: le
  bit-endian: le
doc: |
  tprof's extension of Tharsis.prof, for files of fewer than 2^28 chunks and sites. tharsis-prof-2.md is normative.

  A reader generated from this rejects every invalid file, with two exceptions, and names no error class or finding.
  A checksum costs an object a byte, so CHUNK-4 is checked only when a chunk's `checksum_check` is read. And Kaitai
  Struct has no table in which to keep each thread's state, so a chunk's time and depth are not compared with those of
  its thread's chunk before (OPEN-4, OPEN-5).

  Fields named `*_check` take no bytes.
seq:
  - id: signature
    contents: [0x89, TP2, 0x0d, 0x0a, 0x1a, 0x0a]
    doc: CHUNK-1.
  - id: chunks
    type: 'chunk(_io.pos, _index, _index == 0 ? 0 : chunks[_index - 1].sites_after)'
    repeat: eos
  - id: head_check
    size: 0
    valid:
      expr: chunks.size > 0
    doc: CHUNK-3.
enums:
  kind:
    0x48454144: head
    0x53495445: site
    0x45565453: evts
    0x444f4e45: done
  event_id:
    0: zone_end
    1: zone_start_1
    2: zone_start_2
    3: zone_start_3
    4: zone_start
    5: span
    6: value
    7: mark
    8: frame
    9: thread_name
    10: wait
    11: dropped
    12: heartbeat
  value_type:
    1: int64
    2: uint64
    3: binary32
    4: binary64
types:
  chunk:
    params:
      - id: offset
        type: u8
      - id: chunks_before
        type: u4
      - id: sites_before
        type: u4
    seq:
      - id: kind
        type: u4be
        enum: kind
        valid:
          expr: (_ == kind::head) == (chunks_before == 0)
        doc: CHUNK-5.
      - id: len_body
        type: u4
        valid:
          max: 4194304
        doc: CHUNK-2.
      - id: body
        size: len_body
        type:
          switch-on: kind
          cases:
            kind::head: head
            kind::site: sites(sites_before)
            kind::evts: events(sites_before)
            kind::done: done(chunks_before)
      - id: checksum
        type: u4
        valid:
          expr: kind != kind::done or _io.eof
        doc: DONE-2.
    instances:
      sites_after:
        value: 'sites_before + (kind == kind::site ? body.as<sites>.entries.size : 0)'
      checksum_check:
        pos: offset
        size: len_body + 8
        type: crc(checksum)
  crc:
    params:
      - id: checksum
        type: u4
    seq:
      - id: steps
        type: 'crc_step(_index == 0 ? 0xffffffff : steps[_index - 1].remainder)'
        repeat: eos
      - id: equal_check
        size: 0
        valid:
          expr: (steps.last.remainder ^ 0xffffffff ^ checksum) == 0
  crc_step:
    doc: The eight shifts of one byte. They are linear, so each bit has its own constant.
    params:
      - id: previous
        type: u4
    seq:
      - id: octet
        type: u1
    instances:
      mixed:
        value: previous ^ octet
      remainder:
        value: >-
          ((previous >> 8) & 0xffffff) ^
          ((mixed & 0x01) != 0 ? 0xf26b8303 : 0) ^ ((mixed & 0x02) != 0 ? 0xe13b70f7 : 0) ^
          ((mixed & 0x04) != 0 ? 0xc79a971f : 0) ^ ((mixed & 0x08) != 0 ? 0x8ad958cf : 0) ^
          ((mixed & 0x10) != 0 ? 0x105ec76f : 0) ^ ((mixed & 0x20) != 0 ? 0x20bd8ede : 0) ^
          ((mixed & 0x40) != 0 ? 0x417b1dbc : 0) ^ ((mixed & 0x80) != 0 ? 0x82f63b78 : 0)
  head:
    seq:
      - id: wall_clock
        type: number
      - id: monotonic_clock
        type: number
      - id: process_id
        type: number
      - id: zone_cost
        type: number
      - id: process_name
        type: text(1048576)
  sites:
    params:
      - id: sites_before
        type: u4
    seq:
      - id: first
        type: number
        valid:
          expr: _.value.is_small and _.value.low == sites_before + 1
        doc: SITE-1.
      - id: entries
        type: site
        repeat: eos
  site:
    seq:
      - id: name
        type: text(1048576)
      - id: file
        type: text(1048576)
      - id: line
        type: number
  done:
    params:
      - id: chunks_before
        type: u4
    seq:
      - id: count
        type: number
        valid:
          expr: _.value.is_small and _.value.low == chunks_before
        doc: DONE-1.
  events:
    params:
      - id: site_count
        type: u4
    seq:
      - id: thread
        type: u4
      - id: depth
        type: u4
      - id: time
        type: u64
        valid:
          expr: _.high < 0x80
        doc: EVENT-2.
      - id: reach
        type: u64
      - id: zones
        type: restated_zone(_index)
        repeat: expr
        repeat-expr: 'depth < 1024 ? depth : 1024'
      - id: thread_name
        type: name(site_count, 255)
      - id: entries
        type: >-
          event(_index == 0 ? time.value : entries[_index - 1].time,
          _index == 0 ? depth : entries[_index - 1].depth_after)
        repeat: until
        repeat-until: _io.eof
  restated_zone:
    params:
      - id: level
        type: u4
    seq:
      - id: start
        type: number
      - id: outer_check
        type: ordered(_parent.zones[level - 1].start.value, start.value)
        if: level > 0
        doc: OPEN-4.
      - id: time_check
        type: ordered(start.value, _parent.time.value)
        doc: OPEN-4.
      - id: name
        type: name(_parent.site_count, 255)
  event:
    params:
      - id: previous_time
        type: wide
      - id: depth
        type: u8
    seq:
      - id: id
        type: b5
        enum: event_id
        valid:
          expr: _.to_i <= 12 and (_ != event_id::zone_end or depth > 0)
        doc: EVENT-1 and EVENT-3.
      - id: count
        type: b3
      - id: gap
        type: grouped(count)
      - id: time
        type: wide(previous_time.high, previous_time.middle + gap.middle, previous_time.low + gap.low)
        valid:
          expr: _.high < 0x80
        doc: EVENT-2.
      - id: site
        type: grouped(id.to_i)
        if: id.to_i >= 1 and id.to_i <= 3
        valid:
          expr: _.low >= 1 and _.low <= _parent.site_count
        doc: SITE-2.
      - id: name
        type: 'name(_parent.site_count, id == event_id::mark ? 65536 : 255)'
        if: (id.to_i >= 4 and id.to_i <= 7) or id == event_id::thread_name
      - id: type
        type: u1
        enum: value_type
        if: id == event_id::value
        valid:
          in-enum: true
        doc: EVENT-5.
      - id: reason
        type: number
        if: id == event_id::dropped
      - id: amount
        type: number
        if: >-
          id == event_id::span or id == event_id::value or id == event_id::frame or id == event_id::wait or
          id == event_id::dropped
        valid:
          expr: id != event_id::value or type != value_type::binary32 or (_.value.high == 0 and _.value.middle < 16)
        doc: A duration, a value's bits, a CPU time or a count. EVENT-6.
      - id: earliest_end
        type: >-
          wide(_parent.reach.high + amount.value.high, _parent.reach.middle + amount.value.middle,
          _parent.reach.low + amount.value.low)
        if: id == event_id::span
      - id: reach_check
        type: ordered(earliest_end, time)
        if: id == event_id::span
        doc: EVENT-4.
    instances:
      depth_after:
        value: '(depth + (id == event_id::zone_end ? -1 : id.to_i <= 4 ? 1 : 0)).as<u8>'
  name:
    params:
      - id: site_count
        type: u4
      - id: limit
        type: u4
    seq:
      - id: site
        type: number
        valid:
          expr: _.value.is_small and _.value.low <= site_count
        doc: SITE-2.
      - id: text
        type: text(limit)
        if: site.value.low == 0
  text:
    params:
      - id: limit
        type: u4
    seq:
      - id: length
        type: number
        valid:
          expr: _.value.is_small and _.value.low <= limit
        doc: FIELD-3.
      - id: bytes
        size: length.value.low
  number:
    seq:
      - id: count
        type: u1
        valid:
          max: 10
        doc: FIELD-2.
      - id: groups
        type: grouped(count)
        valid:
          expr: _.high < 0x100
        doc: FIELD-2.
      - id: value
        type: wide(groups.high, groups.middle, groups.low)
  u64:
    seq:
      - id: low
        type: b28
      - id: middle
        type: b28
      - id: high
        type: b8
      - id: value
        type: wide(high, middle, low)
  grouped:
    doc: Up to 10 groups, lowest first.
    params:
      - id: num_groups
        type: u1
    seq:
      - id: groups
        type: u1
        repeat: expr
        repeat-expr: num_groups
        valid:
          min: 0x80
        doc: FIELD-1.
    instances:
      low:
        value: >-
          (num_groups > 0 ? (groups[0] - 0x80) : 0) + (num_groups > 1 ? (groups[1] - 0x80) << 7 : 0) +
          (num_groups > 2 ? (groups[2] - 0x80) << 14 : 0) + (num_groups > 3 ? (groups[3] - 0x80) << 21 : 0)
      middle:
        value: >-
          (num_groups > 4 ? (groups[4] - 0x80) : 0) + (num_groups > 5 ? (groups[5] - 0x80) << 7 : 0) +
          (num_groups > 6 ? (groups[6] - 0x80) << 14 : 0) + (num_groups > 7 ? (groups[7] - 0x80) << 21 : 0)
      high:
        value: >-
          (num_groups > 8 ? (groups[8] - 0x80) : 0) + (num_groups > 9 ? (groups[9] - 0x80) << 7 : 0)
  wide:
    doc: |
      The integer `high * 2^56 + middle * 2^28 + low`, since some target languages have none that holds 64 bits. It
      takes no bytes, and carries between the parts that it is given.
    params:
      - id: given_high
        type: u4
      - id: given_middle
        type: u4
      - id: given_low
        type: u4
    instances:
      low:
        value: given_low & 0xfffffff
      middle:
        value: (given_middle + (given_low >> 28)) & 0xfffffff
      high:
        value: given_high + ((given_middle + (given_low >> 28)) >> 28)
      is_small:
        value: high == 0 and middle == 0
  ordered:
    doc: Fails if `a` is above `b`.
    params:
      - id: a
        type: wide
      - id: b
        type: wide
    seq:
      - id: order_check
        size: 0
        valid:
          expr: 'a.high != b.high ? a.high < b.high : a.middle != b.middle ? a.middle < b.middle : a.low <= b.low'
