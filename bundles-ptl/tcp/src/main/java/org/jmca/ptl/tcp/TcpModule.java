package org.jmca.ptl.tcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.spi.ptl.LauncherLink;
import org.jmca.spi.ptl.PtlEvents;
import org.jmca.spi.ptl.PtlModule;
import org.jmca.support.launch.LaunchMessage;
import org.jmca.support.launch.LaunchMessage.Abort;
import org.jmca.support.launch.LaunchMessage.Expel;
import org.jmca.support.launch.LaunchMessage.Fence;
import org.jmca.support.launch.LaunchMessage.Finish;
import org.jmca.support.launch.LaunchMessage.Get;
import org.jmca.support.launch.LaunchMessage.Put;
import org.jmca.support.launch.LaunchMessage.Survive;
import org.jmca.support.launch.LaunchMessage.Value;
import org.jmca.support.launch.LaunchMessage.Welcome;
import org.jmca.support.launch.LaunchProtocol;
import org.jmca.support.launch.TaggedMessage;
import org.jmca.support.linux.Hosts;
import org.jmca.support.net.Handshake;
import org.jmca.support.wire.Encoder;
import org.jmca.support.wire.FrameReader;
import org.jspecify.annotations.Nullable;

/** The client of {@code jmca run}. On another host, the launcher's helper relays the link. */
final class TcpModule implements PtlModule, AutoCloseable {
  private static final long NO_LIMIT = Long.MAX_VALUE;
  private static final long ABORT_LIMIT_MILLIS = 10_000;

  /** At four bytes a character, a report of this length still fits a frame. */
  private static final int MAX_REPORT_CHARS = 60_000;

  // What a link's state holds.
  private static final String UNFINISHED = "unfinished";
  private static final String LAST_TAG = "lastTag";

  private final Map<String, String> environment;
  private volatile @Nullable LauncherLink link;
  private volatile @Nullable Session session;

  TcpModule(Map<String, String> environment) {
    this.environment = environment;
  }

  @Override
  public LauncherLink connect() throws IOException {
    String port = variable(LaunchProtocol.PORT_VARIABLE);
    SocketChannel channel = SocketChannel.open();
    try {
      channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      channel.connect(
          new InetSocketAddress(
              InetAddress.ofLiteral(LaunchProtocol.HOST), Integer.parseInt(port)));
      return new LauncherLink(LaunchProtocol.NAME, greet(channel), channel, Map.of());
    } catch (IOException | IllegalArgumentException e) {
      channel.close();
      throw new IOException("cannot join jmca run at port " + port + ": " + e.getMessage(), e);
    }
  }

  private JobInfo greet(SocketChannel channel) throws IOException {
    String secret = variable(LaunchProtocol.SECRET_VARIABLE);
    int rank = Integer.parseInt(variable(LaunchProtocol.RANK_VARIABLE));
    byte[] hello = new Encoder().int32(rank).toBytes();
    var _ =
        Handshake.call(channel, LaunchProtocol.PROTOCOL, hello, secret.getBytes(UTF_8), false)
            .advance();
    byte[] frame = requireNonNull(new FrameReader().read(channel, LaunchProtocol.MAX_FRAME_BYTES));
    if (!(Session.granted(TaggedMessage.decode(frame).message()) instanceof Welcome job)) {
      throw new ProtocolException("it sent no welcome");
    }
    int size = job.size();
    List<Integer> everyRank = new ArrayList<>();
    for (int peer = 0; peer < size; peer++) {
      everyRank.add(peer);
    }
    return new JobInfo(
        job.jobId(),
        job.jobName(),
        secret,
        rank,
        size,
        job.localRanks().isEmpty() ? everyRank : job.localRanks(),
        job.appNumber(),
        job.universeSize(),
        Path.of(job.folder()));
  }

  private String variable(String name) throws IOException {
    String value = environment.get(name);
    if (value == null) {
      throw new IOException("the variable " + name + " is not set");
    }
    return value;
  }

  @Override
  public void attach(LauncherLink link, PtlEvents events) throws IOException {
    link.requireProtocol(LaunchProtocol.NAME);
    Session started =
        new Session(
            (SocketChannel) requireNonNull(link.connection()),
            (byte[]) link.state().getOrDefault(UNFINISHED, new byte[0]),
            (Integer) link.state().getOrDefault(LAST_TAG, 0),
            events);
    this.link = link;
    this.session = started;
    started.start();
  }

  @Override
  public LauncherLink detach() {
    Session ended = requireNonNull(session);
    ended.stop();
    return requireNonNull(link)
        .withState(Map.of(UNFINISHED, ended.unfinished(), LAST_TAG, ended.lastTag()));
  }

  @Override
  public String hostName(int rank) {
    byte[] name =
        requireNonNull(link).job().spansHosts() ? get(rank, LaunchProtocol.HOST_KEY) : null;
    return name == null ? Hosts.localName() : new String(name, UTF_8);
  }

  @Override
  public void put(String key, byte[] value) {
    call("a put", new Put(key, value));
  }

  @Override
  public void fence() {
    call("a fence", new Fence());
  }

  @Override
  public byte @Nullable [] get(int rank, String key) {
    return call("a get", new Get(rank, key)) instanceof Value value ? value.bytes() : null;
  }

  @Override
  public void abort(int status, String report) {
    Session current = requireNonNull(session);
    current.expectEnd();
    String cut = report.substring(0, Math.min(report.length(), MAX_REPORT_CHARS));
    try {
      current.call(ABORT_LIMIT_MILLIS, new Abort(status, cut));
    } catch (IOException _) {
      System.err.println("jmca: rank " + requireNonNull(link).job().rank() + " " + report);
    }
  }

  @Override
  public boolean surviveFailures() {
    call("a fence", new Survive());
    return true;
  }

  @Override
  public void expel(int rank, String reason) {
    call("the report of a lost rank", new Expel(rank, reason));
  }

  @Override
  public boolean allowsSpawn() {
    return true;
  }

  @Override
  public void finish() {
    requireNonNull(session).expectEnd();
    call("the end of this rank", new Finish());
  }

  @Override
  public void close() {
    Session current = session;
    if (current != null) {
      current.stop();
    }
  }

  private LaunchMessage call(String what, LaunchMessage request) {
    try {
      return requireNonNull(session).call(NO_LIMIT, request);
    } catch (IOException e) {
      throw new MpiError(
          ErrorClass.OTHER, "jmca run did not serve " + what + ": " + e.getMessage(), e);
    }
  }
}
