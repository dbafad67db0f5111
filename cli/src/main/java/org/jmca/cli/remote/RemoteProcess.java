package org.jmca.cli.remote;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A rank on another host, as its helper tells of it. */
final class RemoteProcess extends Process {
  final int rank;
  final Helper helper;
  final CompletableFuture<Long> pid = new CompletableFuture<>();
  final CompletableFuture<Integer> status = new CompletableFuture<>();
  final CompletableFuture<String> stacks = new CompletableFuture<>();

  RemoteProcess(int rank, Helper helper) {
    this.rank = rank;
    this.helper = helper;
  }

  /** For a rank that did not start, or whose host is lost. */
  void abandon() {
    pid.complete(0L);
    status.complete(1);
    stacks.complete("is out of reach.");
  }

  @Override
  public OutputStream getOutputStream() {
    return helper.streams().to(Streams.stdin(rank));
  }

  @Override
  public InputStream getInputStream() {
    return helper.streams().from(Streams.stdout(rank));
  }

  @Override
  public InputStream getErrorStream() {
    return helper.streams().from(Streams.stderr(rank));
  }

  /** 0 if its helper does not tell it in time. */
  @Override
  public long pid() {
    return pid.completeOnTimeout(0L, Helper.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  @Override
  public int waitFor() {
    return status.join();
  }

  @Override
  public int exitValue() {
    if (!status.isDone()) {
      throw new IllegalThreadStateException("rank " + rank + " has not exited");
    }
    return status.join();
  }

  @Override
  public void destroy() {
    helper.kill(this);
  }
}
