//! A z3 process that answers one script after another. Starting one takes longer than most proofs.

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

const MEMORY_MEGABYTES: u32 = 4096;
/// The line that ends the answer to a script.
const END: &str = "end-of-answer";

#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    scripts: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(executable: &Path) -> io::Result<Self> {
        let (output, writer) = io::pipe()?;
        let mut child = Command::new(executable)
            .args(["-in", &format!("-memory:{MEMORY_MEGABYTES}")])
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer)
            .spawn()?;
        let mut input = child.stdin.take().expect("the input is piped");
        let ((scripts, to_write), (read, lines)) = (channel::<String>(), channel());
        // Either pipe may block, and both threads end with the process.
        std::thread::spawn(move || to_write.iter().try_for_each(|s| input.write_all(s.as_bytes())));
        std::thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|l| read.send(l))
        });
        Ok(Self { child, scripts, lines })
    }

    /// What the solver says to `script`, and the process if it is fit for another. The answer ends in
    /// `timeout` if it takes longer than `patience`.
    pub fn answer(self, script: &str, patience: Duration) -> (String, Option<Self>) {
        // A solver that stops reading has given up or failed, and its output says which.
        let _ = self.scripts.send(format!("{script}(echo \"{END}\")\n(reset)\n"));
        let (started, mut answer) = (Instant::now(), String::new());
        loop {
            match self.lines.recv_timeout(patience.saturating_sub(started.elapsed())) {
                Ok(line) if line == END => return (answer, Some(self)),
                Ok(line) => answer.extend([&line, "\n"]),
                Err(RecvTimeoutError::Timeout) => return (answer + "timeout\n", None),
                Err(RecvTimeoutError::Disconnected) => return (answer, None),
            }
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // It may have ended by itself.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
