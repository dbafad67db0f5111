package org.jmca.plm.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jmca.base.McaComponent;
import org.jmca.base.Offer;
import org.jmca.spi.plm.PlmComponent;
import org.jmca.spi.plm.PlmContext;
import org.jmca.spi.plm.PlmModule;
import org.jmca.spi.plm.Program;
import org.jmca.spi.plm.RankProcesses;
import org.jmca.spi.plm.SpawnedJob;

/** Starts ranks as processes of this machine. */
@McaComponent(
    framework = "plm",
    name = "local",
    aliases = "isolated",
    priority = 10,
    onDemand = true)
public final class LocalComponent implements PlmComponent {
  private record LocalModule(Path installation, Map<String, String> environment)
      implements PlmModule {
    @Override
    public RankProcesses launch(Path jobFolder) throws IOException {
      return new LocalProcesses(installation, jobFolder);
    }

    @Override
    public SpawnedJob spawn(List<Program> programs, String parentPort, Path jobFolder)
        throws IOException {
      return new SpawnedLauncher(programs, parentPort, installation, jobFolder, environment);
    }
  }

  @Override
  public Offer<PlmModule> query(PlmContext context) {
    if (!context.otherHosts().isEmpty()) {
      return Offer.decline("it starts processes on this machine only");
    }
    Path installation = context.installation();
    return installation == null || !Files.exists(installation.resolve("bin/jmca"))
        ? Offer.decline(
            "it needs the jmca command: start this JVM with jmca java, or set -Djmca.home")
        : Offer.of(new LocalModule(installation, context.environment()));
  }
}
