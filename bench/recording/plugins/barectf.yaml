# The tracer that barectf generates for the benchmark: byte-aligned records of an ID, a time and a payload.
--- !<tag:barectf.org,2020/3/config>
trace:
  type:
    $include: [stdint.yaml]
    native-byte-order: little-endian
    clock-types:
      default:
        $c-type: uint64_t
    $features:
      magic-field-type: false
      uuid-field-type: false
      data-stream-type-id-field-type: false
    data-stream-types:
      default:
        $is-default: true
        $default-clock-type-name: default
        $features:
          packet:
            total-size-field-type: byte-packed-uint64
            content-size-field-type: byte-packed-uint64
            beginning-timestamp-field-type: false
            end-timestamp-field-type: false
            discarded-event-records-counter-snapshot-field-type: false
            sequence-number-field-type: false
          event-record:
            type-id-field-type: uint8
            timestamp-field-type: byte-packed-uint64
        event-record-types:
          begin:
            payload-field-type:
              class: structure
              members:
                - name: {field-type: {class: string}}
          end: {}
