//! An example adapter for Rust 1.63 or later: a reader and a writer that follow
//! spec/tharsis-prof.md, behind spec/annex.md. It skips the optional modes `threads` and `seek`.
//!
//!     rustc --edition 2021 -O conformance/adapters/rust/adapter.rs
//!     tprof conform --serve -- ./adapter
//!
//! To test your own codec, keep the part from "The adapter" down and call your code from the modes.

use std::io::{self, BufRead, Read, Write};
use std::process::ExitCode;

const MAX_GAP: u64 = (1 << 49) - 1;
const MAX_TIME: u64 = (1 << 56) - 1;

#[derive(Clone, Copy)]
enum Type {
    Int = 1,
    Uint = 2,
    Float = 3,
}

#[derive(Clone, Copy)]
enum Event<'a> {
    Checkpoint,
    ZoneStart,
    ZoneEnd,
    Info(&'a [u8]),
    /// A float stays as bits too, so that every NaN is kept (VAL-5).
    Variable(Type, u32),
}

enum Rejection {
    Invalid { class: &'static str, offset: usize },
    Refused(&'static str),
}

fn require(condition: bool, otherwise: &'static str) -> Result<(), &'static str> {
    condition.then_some(()).ok_or(otherwise)
}

// Reading (sections 2 and 3)

struct Reader<'a> {
    rest: &'a [u8],
    time: u64,
}

impl<'a> Reader<'a> {
    fn take(&mut self, count: usize) -> Result<&'a [u8], &'static str> {
        let bytes = self.rest.get(..count).ok_or("truncated")?;
        self.rest = &self.rest[count..];
        Ok(bytes)
    }

    fn byte(&mut self) -> Result<u8, &'static str> {
        Ok(self.take(1)?[0])
    }

    fn groups(&mut self, count: u8) -> Result<u64, &'static str> {
        (0..count).try_fold(0, |number, index| {
            let group = self.byte()?;
            require(group >= 0x80, "unmarked-group")?;
            Ok(number | (u64::from(group & 0x7f) << (7 * index)))
        })
    }

    fn variable(&mut self) -> Result<Event<'a>, &'static str> {
        let value_type = match self.byte()? {
            1 => Type::Int,
            2 => Type::Uint,
            3 => Type::Float,
            _ => return Err("unknown-type"),
        };
        let reversed = u32::try_from(self.groups(5)?).or(Err("spare-bits"))?;
        Ok(Event::Variable(value_type, reversed.swap_bytes()))
    }

    /// The steps of section 3.1. The error is an error class.
    fn event(&mut self) -> Result<Event<'a>, &'static str> {
        require(self.rest.iter().any(|&byte| byte != 0), "zero-tail")?;
        let id_byte = self.byte()?;
        let (count, id) = (id_byte >> 5, id_byte & 0x1f);
        require(id <= 4, "reserved-id")?;
        if id == 0 {
            require(count == 0, "checkpoint-count")?;
            let time = self.groups(8)?;
            require(time >= self.time, "time-backward")?;
            self.time = time;
            return Ok(Event::Checkpoint);
        }
        self.time += self.groups(count)?;
        require(self.time <= MAX_TIME, "time-overflow")?;
        match id {
            1 => Ok(Event::ZoneStart),
            2 => Ok(Event::ZoneEnd),
            3 => {
                let length = self.byte()?;
                self.take(length.into()).map(Event::Info)
            }
            _ => self.variable(),
        }
    }
}

/// Passes each event to `visit` with its time and the event it names, if any (NAME-2).
/// Returns the time of the last.
fn read<'a>(
    data: &'a [u8],
    mut visit: impl FnMut(u64, Event<'a>, Option<Event<'a>>),
) -> Result<u64, Rejection> {
    let (rest, time) = (data, 0);
    let mut reader = Reader { rest, time };
    let mut awaiting_name = None;
    while !reader.rest.is_empty() {
        let (offset, previous_time) = (data.len() - reader.rest.len(), reader.time);
        let invalid = |class| Rejection::Invalid { class, offset };
        let event = reader.event().map_err(invalid)?;
        let is_name = matches!(event, Event::Info(_)) && reader.time == previous_time;
        visit(reader.time, event, awaiting_name.filter(|_| is_name));
        awaiting_name = matches!(event, Event::ZoneStart | Event::Variable(..)).then_some(event);
    }
    Ok(reader.time)
}

// Writing (section 5)

struct Writer<'a> {
    bytes: &'a mut Vec<u8>,
    time: u64,
    open_zones: u64,
}

impl Writer<'_> {
    fn groups(&mut self, number: u64, count: u8) {
        let groups = (0..count).map(|index| 0x80 | (number >> (7 * index)) as u8);
        self.bytes.extend(groups);
    }

    fn head(&mut self, id: u8, gap: u64) -> Result<(), &'static str> {
        require(gap <= MAX_GAP, "the gap is too large")?;
        let count = (0..7).take_while(|index| gap >> (7 * index) > 0).count() as u8;
        self.bytes.push((count << 5) | id);
        self.groups(gap, count);
        Ok(())
    }

    /// The error is the reason for refusing.
    fn event(&mut self, time: u64, event: Event) -> Result<(), &'static str> {
        require(time <= MAX_TIME, "the time is too large")?;
        let gap = time.checked_sub(self.time).ok_or("the time goes back")?;
        self.time = time;
        match event {
            Event::Checkpoint => {
                self.bytes.push(0);
                self.groups(time, 8);
            }
            Event::ZoneStart => {
                self.open_zones += 1;
                self.head(1, gap)?;
            }
            Event::ZoneEnd => {
                self.open_zones = self.open_zones.checked_sub(1).ok_or("no zone is open")?;
                self.head(2, gap)?;
            }
            Event::Info(name) => {
                let length = u8::try_from(name.len()).or(Err("the name is too long"))?;
                require(length > 0, "the name is empty")?;
                require(!name.contains(&0), "the name holds 00")?;
                self.head(3, gap)?;
                self.bytes.push(length);
                self.bytes.extend(name);
            }
            Event::Variable(value_type, bits) => {
                self.head(4, gap)?;
                self.bytes.push(value_type as u8);
                self.groups(bits.swap_bytes().into(), 5);
            }
        }
        Ok(())
    }
}

// The adapter: each mode turns its input into output (annex, part B)

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn kind_and_payload(event: Event) -> String {
    match event {
        Event::Checkpoint => "checkpoint\t".into(),
        Event::ZoneStart => "zone_start\t".into(),
        Event::ZoneEnd => "zone_end\t".into(),
        Event::Info(string) => format!("info\t{}", hex(string)),
        Event::Variable(Type::Int, bits) => format!("int\t{}", bits as i32),
        Event::Variable(Type::Uint, bits) => format!("uint\t{bits}"),
        Event::Variable(Type::Float, bits) => format!("float\t{bits:08x}"),
    }
}

/// An Info's string is kept in `name`.
fn parse_line<'a>(line: &str, name: &'a mut Vec<u8>) -> Option<(u64, Event<'a>)> {
    let (time, rest) = line.split_once('\t')?;
    let event = match rest.split_once('\t')? {
        ("checkpoint", _) => Event::Checkpoint,
        ("zone_start", _) => Event::ZoneStart,
        ("zone_end", _) => Event::ZoneEnd,
        ("info", digits) => {
            for index in (0..digits.len()).step_by(2) {
                name.push(u8::from_str_radix(digits.get(index..index + 2)?, 16).ok()?);
            }
            Event::Info(name)
        }
        ("int", value) => Event::Variable(Type::Int, value.parse::<i32>().ok()? as u32),
        ("uint", value) => Event::Variable(Type::Uint, value.parse().ok()?),
        ("float", bits) => Event::Variable(Type::Float, u32::from_str_radix(bits, 16).ok()?),
        _ => return None,
    };
    Some((time.parse().ok()?, event))
}

fn events_mode(data: &[u8], output: &mut Vec<u8>) -> Result<(), Rejection> {
    read(data, |time, event, _| {
        output.extend(format!("{time}\t{}\n", kind_and_payload(event)).bytes());
    })?;
    Ok(())
}

fn zones_mode(data: &[u8], output: &mut Vec<u8>) -> Result<(), Rejection> {
    let mut stack: Vec<(u64, u64, &[u8])> = Vec::new(); // ID, start and name
    let mut started = 0;
    let mut close = |stack: &mut Vec<(u64, u64, &[u8])>, time: u64| {
        if let Some((id, start, name)) = stack.pop() {
            let parent = stack.last().map_or(0, |zone| zone.0);
            let (level, duration, name) = (stack.len() + 1, time - start, hex(name));
            let line = format!("{id}\t{parent}\t{level}\t{start}\t{duration}\t{name}\n");
            output.extend(line.bytes());
        }
    };
    let last_time = read(data, |time, event, named| match (event, named) {
        (Event::ZoneStart, _) => {
            started += 1;
            stack.push((started, time, &[]));
        }
        (Event::Info(name), Some(Event::ZoneStart)) => stack.last_mut().unwrap().2 = name,
        (Event::ZoneEnd, _) => close(&mut stack, time),
        _ => {}
    })?;
    while !stack.is_empty() {
        close(&mut stack, last_time);
    }
    Ok(())
}

fn vars_mode(data: &[u8], output: &mut Vec<u8>) -> Result<(), Rejection> {
    read(data, |time, event, named| {
        if let (Event::Info(name), Some(variable @ Event::Variable(..))) = (event, named) {
            let line = format!("{time}\t{}\t{}\n", hex(name), kind_and_payload(variable));
            output.extend(line.bytes());
        }
    })?;
    Ok(())
}

fn write_mode(listing: &[u8], output: &mut Vec<u8>) -> Result<(), Rejection> {
    let mut writer = Writer {
        bytes: output,
        time: 0,
        open_zones: 0,
    };
    for line in String::from_utf8_lossy(listing).lines() {
        let mut name = Vec::new();
        let (time, event) = parse_line(line, &mut name).expect("a line of an events listing");
        writer.event(time, event).map_err(Rejection::Refused)?;
    }
    Ok(())
}

/// Returns the exit status, standard output and standard error.
fn run(mode: &str, input: &[u8]) -> (u8, Vec<u8>, String) {
    let mut output = Vec::new();
    let result = match mode {
        "events" => events_mode(input, &mut output),
        "zones" => zones_mode(input, &mut output),
        "vars" => vars_mode(input, &mut output),
        "write" => write_mode(input, &mut output),
        _ => return (77, output, String::new()),
    };
    match result {
        Ok(()) => (0, output, String::new()),
        Err(Rejection::Invalid { class, offset }) => {
            (65, output, format!("tprof-error: {class} {offset}\n"))
        }
        Err(Rejection::Refused(reason)) => (65, output, format!("refused: {reason}\n")),
    }
}

fn serve(mut stdin: impl BufRead, mut stdout: impl Write) -> io::Result<()> {
    let mut request = String::new();
    while stdin.read_line(&mut request)? > 0 {
        let (mode, length) = request.trim_end().split_once(' ').expect("MODE LENGTH");
        let mut input = vec![0; length.parse().expect("a decimal LENGTH")];
        stdin.read_exact(&mut input)?;
        let (status, output, errors) = run(mode, &input);
        writeln!(stdout, "{status} {} {}", output.len(), errors.len())?;
        stdout.write_all(&output)?;
        stdout.write_all(errors.as_bytes())?;
        stdout.flush()?;
        request.clear();
    }
    Ok(())
}

fn main() -> io::Result<ExitCode> {
    let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout().lock());
    match std::env::args().nth(1).as_deref() {
        None => {
            eprintln!("usage: adapter events|zones|vars|write|serve");
            Ok(ExitCode::FAILURE)
        }
        Some("serve") => serve(stdin, stdout).map(|()| ExitCode::SUCCESS),
        Some(mode) => {
            let mut input = Vec::new();
            stdin.read_to_end(&mut input)?;
            let (status, output, errors) = run(mode, &input);
            stdout.write_all(&output)?;
            stdout.flush()?;
            eprint!("{errors}");
            Ok(status.into())
        }
    }
}
