package org.jmca.btl.tcp;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jmca.base.Context;
import org.jmca.base.Counter;
import org.jmca.base.FatalException;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.base.Param;
import org.jmca.base.Setting;
import org.jmca.spi.RankView;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.btl.BtlContext;
import org.jmca.spi.btl.BtlEndpoint;
import org.jmca.spi.btl.BtlModule;
import org.jmca.support.net.Interfaces;
import org.jmca.support.net.PortRange;
import org.jmca.support.net.Subnet;

/** Carries fragments between ranks on any hosts, over one TCP connection per pair. */
@McaComponent(framework = "btl", name = "tcp", wire = Hello.WIRE_VERSION)
public final class TcpComponent implements BtlComponent {
  private static final Param<Integer> EXCLUSIVITY =
      Param.integer("exclusivity", 100, "Of the transports that reach a peer, the highest is used.")
          .level(7);
  private static final Param<List<String>> IF_INCLUDE =
      interfaces("if_include", "", "The only interfaces to use between hosts");
  private static final Param<List<String>> IF_EXCLUDE =
      interfaces("if_exclude", Interfaces.USUALLY_EXCLUDED, "Interfaces not to use between hosts");

  private static final Param<Boolean> ENCRYPT =
      Param.bool(
              "encrypt",
              true,
              "Encrypt messages that leave the host. Turn it off only on a network that you trust.")
          .level(2);
  private static final Param<Integer> DISABLE_FAMILY =
      Param.integer("disable_family", 0, "4 leaves out IPv4, and 6 leaves out IPv6.")
          .check(family -> family == 0 || family == 4 || family == 6, "0, 4 or 6")
          .level(2);
  private static final Param<Integer> PORT_MIN_V4 =
      port("port_min_v4", 1024, "The first port to listen on. With no range set, any free one.");
  private static final Param<Integer> PORT_RANGE_V4 =
      port("port_range_v4", 64_511, "How many ports to try. Each rank of a host needs one.");
  private static final Param<Integer> PORT_MIN_V6 =
      port("port_min_v6", 1024, "The first port for IPv6. With no range set, IPv4's holds.");
  private static final Param<Integer> PORT_RANGE_V6 =
      port("port_range_v6", 64_511, "How many ports to try for IPv6.");
  private static final Param<Long> SNDBUF =
      Param.bytes("sndbuf", "0", "Each socket's send buffer; 0 lets the system tune it.")
          .range(0, Integer.MAX_VALUE)
          .level(4);
  private static final Param<Long> RCVBUF =
      Param.bytes("rcvbuf", "0", "Each socket's receive buffer; 0 lets the system tune it.")
          .range(0, Integer.MAX_VALUE)
          .level(4);
  private static final Param<Boolean> USE_NAGLE =
      Param.bool("use_nagle", false, "Lets the system hold small messages back to join them.")
          .level(4);
  private static final Param<Long> EAGER_LIMIT =
      Param.bytes(
              "eager_limit", "65k", "Longest message, with its header, sent before it is matched.")
          .range(BtlEndpoint.MIN_FRAGMENT, FragmentFrames.MAX_FRAGMENT)
          .level(4);
  private static final Param<Long> MAX_SEND_SIZE =
      Param.bytes("max_send_size", "1m", "Size of the pieces of a longer message.")
          .range(BtlEndpoint.MIN_FRAGMENT, FragmentFrames.MAX_FRAGMENT)
          .level(4);
  private static final Param<Integer> PEER_TIMEOUT =
      Param.integer("peer_timeout", 20, "Seconds that a host may be silent before the job fails.")
          .range(2, 28_800)
          .level(3);
  private static final Param<Integer> HANDSHAKE_TIMEOUT =
      Param.integer(
              "handshake_timeout",
              10,
              "Seconds that the other end of a new connection has to prove itself.")
          .range(1, 28_800)
          .level(5);

  public TcpComponent() {}

  @Override
  public void register(Context context) {
    fragmentsSent(context);
    bytesSent(context);
  }

  @Override
  public Offer<BtlModule> query(BtlContext context) throws IOException {
    RankView rank = context.rank();
    SocketSettings sockets =
        new SocketSettings(
            context.get(SNDBUF).intValue(),
            context.get(RCVBUF).intValue(),
            context.get(USE_NAGLE),
            Duration.ofSeconds(context.get(PEER_TIMEOUT)));
    List<Subnet> subnets;
    List<ServerSocketChannel> listeners;
    try {
      subnets = subnets(context);
      listeners = listen(context, subnets, sockets);
    } catch (IOException failure) {
      String reason = String.valueOf(failure.getMessage());
      if (rank.worldSize() > 1) {
        context.log().warn(reason + "; the job goes on with its other transports");
      }
      return Offer.decline(reason);
    }
    TcpModule.Setup setup =
        new TcpModule.Setup(
            rank,
            context.routes(),
            rank.self().host(),
            ThreadLocalRandom.current().nextLong(),
            subnets,
            sockets,
            Hello.protocol(context.get(ENCRYPT)),
            Duration.ofSeconds(context.get(HANDSHAKE_TIMEOUT)),
            context.get(EAGER_LIMIT).intValue(),
            context.get(MAX_SEND_SIZE).intValue(),
            context.log());
    return Offer.of(new TcpModule(setup, listeners, context), context.get(EXCLUSIVITY));
  }

  static Counter fragmentsSent(Context context) {
    return context.counter("fragments_sent", "Fragments that the rank has sent over TCP.");
  }

  static Counter bytesSent(Context context) {
    return context.counter("bytes_sent", "Bytes in the fragments that the rank has sent over TCP.");
  }

  private static List<Subnet> subnets(BtlContext context) throws IOException {
    Setting<List<String>> include = context.setting(IF_INCLUDE);
    Setting<List<String>> exclude = context.setting(IF_EXCLUDE);
    if (!include.get().isEmpty() && !exclude.isDefault() && !exclude.get().isEmpty()) {
      throw new FatalException(
          "%s is set by %s, and %s by %s; set only one of them"
              .formatted(include.name(), include.source(), exclude.name(), exclude.source()));
    }
    int disabledFamily = context.get(DISABLE_FAMILY);
    boolean spansHosts = context.rank().listensToOtherHosts();
    if (!spansHosts && include.get().isEmpty() && disabledFamily == 0) {
      // The commonest job need not spend its start-up on listing interfaces.
      return List.of(new Subnet(InetAddress.getLoopbackAddress(), Byte.SIZE));
    }
    return new Interfaces(include.get(), exclude.get(), disabledFamily)
        .choose(Interfaces.ofThisHost(), spansHosts);
  }

  /** One address that can be listened on is enough. */
  private static List<ServerSocketChannel> listen(
      Context context, List<Subnet> subnets, SocketSettings sockets) throws IOException {
    PortRange v4 = ports(context, PORT_MIN_V4, PORT_RANGE_V4, PortRange.ANY);
    PortRange v6 = ports(context, PORT_MIN_V6, PORT_RANGE_V6, v4);
    List<ServerSocketChannel> listeners = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    for (Subnet subnet : subnets) {
      PortRange ports = subnet.address() instanceof Inet4Address ? v4 : v6;
      try {
        listeners.add(context.scope().own(ports.listen(subnet.address(), sockets.receiveBuffer())));
      } catch (IOException failure) {
        failures.add(String.valueOf(failure.getMessage()));
        context.log().info(failures.getLast());
      }
    }
    if (listeners.isEmpty()) {
      throw new IOException(String.join("; ", failures));
    }
    return listeners;
  }

  private static PortRange ports(
      Context context, Param<Integer> min, Param<Integer> range, PortRange unset) {
    if (context.setting(min).isDefault() && context.setting(range).isDefault()) {
      return unset;
    }
    return PortRange.of(context.get(min), context.get(range));
  }

  private static Param<Integer> port(String name, int defaultValue, String help) {
    return Param.integer(name, defaultValue, help).range(1, PortRange.HIGHEST).level(2);
  }

  private static Param<List<String>> interfaces(String name, String defaultValue, String help) {
    return Param.list(name, defaultValue, help.concat(", by name or as CIDR blocks."))
        .check(Interfaces::areWellFormed, "a list of names and blocks, such as eth0,10.1.0.0/16")
        .level(1);
  }
}
