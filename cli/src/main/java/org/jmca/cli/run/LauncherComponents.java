package org.jmca.cli.run;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.base.Component;
import org.jmca.base.ComponentState;
import org.jmca.base.Components;
import org.jmca.base.Framework;
import org.jmca.base.Instance;
import org.jmca.base.McaException;
import org.jmca.base.Scope;
import org.jmca.base.container.ComponentTable;
import org.jmca.base.container.Container;
import org.jmca.base.container.ParamSources;
import org.jmca.spi.hook.HookComponent;
import org.jmca.spi.hook.ReportingHook;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.RemoteHost;
import org.jmca.support.launch.JobWarnings;
import org.jspecify.annotations.Nullable;

/** The components that the launcher itself uses. Each framework has a container of its own. */
public final class LauncherComponents implements AutoCloseable {
  private final Scope scope = new Scope("the launcher");
  private final ParamSources sources;
  private final Path jobFolder;
  private @Nullable Components<PlmComponent> plms;

  public LauncherComponents(ParamSources sources, Path jobFolder) {
    this.sources = sources;
    this.jobFolder = jobFolder;
  }

  /** For those hosts or, with none, for this machine. */
  public PlmModule plm(
      Map<String, String> environment, Path installation, List<RemoteHost> otherHosts) {
    if (plms == null) {
      plms = open(PlmComponent.FRAMEWORK);
    }
    String purpose = otherHosts.isEmpty() ? "the job" : "the host " + otherHosts.getFirst().name();
    return plms.selectOne(
            purpose,
            (plm, base) -> plm.query(new PlmContext(base, environment, installation, otherHosts)))
        .module();
  }

  ReportingHook reportingHook() {
    List<Instance<HookComponent>> hooks = open(HookComponent.FRAMEWORK).instances();
    for (Instance<HookComponent> hook : hooks) {
      if (hook.state() == ComponentState.OPEN
          && hook.component() instanceof ReportingHook reporting) {
        return reporting;
      }
    }
    throw new McaException(
        "--report needs a hook that writes one, such as hook/report. There are:\n"
            + ComponentTable.of(hooks, "open").stripTrailing());
  }

  @Override
  public void close() {
    scope.close();
  }

  private <C extends Component> Components<C> open(Framework<C> framework) {
    Container container = scope.own(Container.embedded(sources, jobFolder, framework));
    return container.newMca(sources, new JobWarnings(jobFolder)::once).open(framework);
  }
}
