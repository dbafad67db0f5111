package org.jmca.runtime;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jmca.base.Context;
import org.jmca.base.Framework;
import org.jmca.base.Mca;
import org.jmca.base.McaException;
import org.jmca.base.Param;
import org.jmca.base.Setting;
import org.jmca.runtime.control.ListenSettings;
import org.jmca.runtime.progress.Backoff;
import org.jmca.runtime.swap.Swaps;
import org.jmca.spi.btl.BtlComponent;
import org.jmca.spi.coll.CollComponent;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.io.IoComponent;
import org.jmca.spi.osc.OscComponent;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.pml.PmlComponent;
import org.jmca.spi.ptl.PtlComponent;
import org.jmca.support.net.Interfaces;
import org.jmca.support.net.PortRange;

/** The runtime's own parameters, whose names begin with {@code mpi_}. */
public final class RankParams {
  /** Every framework that a rank may open. */
  public static final List<Framework<?>> FRAMEWORKS =
      List.of(
          PtlComponent.FRAMEWORK,
          BtlComponent.FRAMEWORK,
          PmlComponent.FRAMEWORK,
          CollComponent.FRAMEWORK,
          IoComponent.FRAMEWORK,
          OscComponent.FRAMEWORK,
          PlmComponent.FRAMEWORK,
          HookComponent.FRAMEWORK);

  private static final Param<Boolean> YIELD_WHEN_IDLE =
      Param.bool(
              "yield_when_idle",
              false,
              "Whether a waiting rank gives up its core at once, without spinning first. Unless"
                  + " set, it does so when its host has more ranks than it has cores.")
          .level(5);
  private static final Param<Integer> CONTROL_PORT_MIN =
      Param.integer(
              "control_port_min",
              0,
              "The first port to try for the control channel and for openPort; 0 for any free one.")
          .range(0, PortRange.HIGHEST)
          .level(2);
  private static final Param<Integer> CONTROL_PORT_RANGE =
      Param.integer(
              "control_port_range", 1000, "How many ports to try. Each rank of a host needs one.")
          .range(1, PortRange.HIGHEST)
          .level(2);
  static final Param<Boolean> FT_ENABLE =
      Param.bool("ft_enable", false, "Lets the job go on when a rank dies, as --with-ft ulfm does.")
          .level(2);
  static final Param<Boolean> PRECONNECT_ALL =
      Param.bool("preconnect_all", false, "Connect to every rank in Init, not at the first send.")
          .level(5);
  static final Param<Boolean> JOIN_OTHER_HOSTS =
      Param.bool(
              "join_other_hosts",
              false,
              "Has a job of one host listen beyond loopback, to accept and connect across hosts.")
          .level(3);

  static final Param<List<String>> SHOW_MCA_PARAMS =
      Param.list(
              "show_mca_params",
              "",
              "Has rank 0 print parameters with their sources in Init: all, or some of default,"
                  + " file, enviro and api.")
          .check(ShownParams::areKinds, "a list of all, default, file, enviro and api")
          .level(3);
  static final Param<String> SHOW_MCA_PARAMS_FILE =
      Param.string(
              "show_mca_params_file",
              "",
              "Where mpi_show_mca_params writes, as a parameter file, instead of standard error.")
          .level(3);

  private RankParams() {}

  /** Makes them known to tools, and to the check for mistyped names. */
  public static void register(Context mpi) {
    mpi.setting(YIELD_WHEN_IDLE);
    mpi.setting(CONTROL_PORT_MIN);
    mpi.setting(CONTROL_PORT_RANGE);
    mpi.setting(FT_ENABLE);
    mpi.setting(PRECONNECT_ALL);
    mpi.setting(JOIN_OTHER_HOSTS);
    mpi.setting(HookComponent.REPORT);
    mpi.setting(HookComponent.DETECT_DEADLOCKS);
    mpi.setting(SHOW_MCA_PARAMS);
    mpi.setting(SHOW_MCA_PARAMS_FILE);
    Swaps.register(mpi);
  }

  static Backoff backoff(Context mpi, boolean ownCore) {
    Setting<Boolean> setting = mpi.setting(YIELD_WHEN_IDLE);
    boolean yields = setting.isDefault() ? !ownCore : setting.get();
    return yields ? Backoff.SHARED_CORE : Backoff.OWN_CORE;
  }

  static ListenSettings listening(Mca mca, Context mpi, boolean spansHosts) throws IOException {
    boolean forOtherHosts = spansHosts || mpi.get(JOIN_OTHER_HOSTS);
    return new ListenSettings(
        forOtherHosts ? controlAddresses(mca) : ListenSettings.LOOPBACK.addresses(),
        mpi.get(CONTROL_PORT_MIN),
        mpi.get(CONTROL_PORT_RANGE));
  }

  /**
   * A user who keeps btl/tcp off a network means the control channel too, with or without that btl.
   */
  private static List<InetAddress> controlAddresses(Mca mca) throws IOException {
    List<String> include = mca.peek(Param.list("btl_tcp_if_include", "", "btl/tcp's."));
    List<String> exclude = mca.peek(Param.list("btl_tcp_if_exclude", "", "btl/tcp's."));
    if (include.isEmpty() && exclude.isEmpty()) {
      return ListenSettings.EVERY_INTERFACE;
    }
    List<InetAddress> addresses = new ArrayList<>(ListenSettings.LOOPBACK.addresses());
    addresses.addAll(new Interfaces(include, exclude, 0).beyondLoopback(Interfaces.ofThisHost()));
    return addresses;
  }

  static Path sharedMemory() {
    return Path.of("/dev/shm");
  }

  /** One rank of a job reports mistakes in the parameters, and shows those that were asked for. */
  static void check(Mca mca, Context mpi) throws IOException {
    if (mca.isWantedAtStart(PlmComponent.FRAMEWORK)) {
      try {
        var _ = mca.register(PlmComponent.FRAMEWORK); // so that the names under it are judged
      } catch (McaException _) {
        // The launcher may have a plm that this rank lacks. A spawn would report that.
      }
    }
    mca.reportParamMistakes();
    ShownParams.show(mca, mpi);
  }
}
