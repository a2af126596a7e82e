meta:
  id: tharsis_prof
  title: Tharsis.prof event stream
  file-extension: tprof
  license: MIT
  ks-version: '0.11'
  bit-endian: be
doc: |
  The events of one thread. A reader generated from this accepts exactly the valid streams, but does not name
  error classes or findings. tharsis-prof.md is normative.

  Gaps and times are given as two halves of 28 bits, `high * 2^28 + low`, because some target languages have
  no integer that holds 56.
seq:
  - id: events
    type: 'event(_index == 0 ? 0 : events[_index - 1].time_high, _index == 0 ? 0 : events[_index - 1].time_low)'
    repeat: eos
enums:
  event_id:
    0: checkpoint
    1: zone_start
    2: zone_end
    3: info
    4: variable
  value_type:
    1: int32
    2: uint32
    3: binary32
types:
  event:
    params:
      - id: previous_high
        type: u4
      - id: previous_low
        type: u4
    seq:
      - id: count
        type: b3
      - id: id
        type: b5
        enum: event_id
        valid:
          expr: _.to_i <= 4 and (_ != event_id::checkpoint or count == 0)
        doc: EVT-2 and CKPT-1.
      - id: ticks
        type: 'grouped(is_checkpoint ? 8 : count)'
        doc: A checkpoint's absolute time, or any other event's gap.
      - id: time_check
        size: 0
        valid:
          expr: >-
            time_high < 0x10000000 and
            (time_high > previous_high or (time_high == previous_high and time_low >= previous_low))
        doc: TIME-1 and CKPT-2. It takes no bytes.
      - id: info
        type: info
        if: id == event_id::info
      - id: variable
        type: variable
        if: id == event_id::variable
    instances:
      is_checkpoint:
        value: id == event_id::checkpoint
      low_sum:
        value: '(is_checkpoint ? 0 : previous_low) + ticks.low'
      time_low:
        value: low_sum & 0xfffffff
      time_high:
        value: '(is_checkpoint ? 0 : previous_high) + ticks.high + (low_sum >> 28)'
  group:
    seq:
      - id: mark
        type: b1
        valid: true
        doc: GRP-1.
      - id: bits
        type: b7
  grouped:
    doc: Up to 8 groups, lowest first.
    params:
      - id: num_groups
        type: u1
    seq:
      - id: groups
        type: group
        repeat: expr
        repeat-expr: num_groups
    instances:
      low:
        value: >-
          (num_groups > 0 ? groups[0].bits : 0) + (num_groups > 1 ? groups[1].bits << 7 : 0) +
          (num_groups > 2 ? groups[2].bits << 14 : 0) + (num_groups > 3 ? groups[3].bits << 21 : 0)
      high:
        value: >-
          (num_groups > 4 ? groups[4].bits : 0) + (num_groups > 5 ? groups[5].bits << 7 : 0) +
          (num_groups > 6 ? groups[6].bits << 14 : 0) + (num_groups > 7 ? groups[7].bits << 21 : 0)
  info:
    seq:
      - id: len_string
        type: u1
      - id: string
        size: len_string
  variable:
    seq:
      - id: type
        type: u1
        enum: value_type
        valid:
          in-enum: true
        doc: VAL-1.
      - id: reversed
        type: grouped(5)
        valid:
          expr: _.high < 16
        doc: The value with its bytes in reverse order. VAL-2.
    instances:
      upper_bits:
        doc: Bits 16 to 31 of the value.
        value: ((reversed.low & 0xff) << 8) + ((reversed.low >> 8) & 0xff)
      lower_bits:
        doc: Bits 0 to 15 of the value.
        value: (((reversed.low >> 16) & 0xff) << 8) + (reversed.low >> 24) + (reversed.high << 4)
