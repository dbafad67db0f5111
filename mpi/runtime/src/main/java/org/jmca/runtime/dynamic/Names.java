package org.jmca.runtime.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jmca.runtime.RankCore;
import org.jmca.runtime.control.Message;
import org.jmca.runtime.progress.Errand;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;

/**
 * The name service. A name is a file in its publisher's job folder, so the same user's jobs on that
 * host see it, and it ends with its job. The job's ranks on other hosts ask for it.
 */
public final class Names {
  private static final String LOOKUP = "names.lookup";
  private static final Duration ANSWER_TIME = Duration.ofSeconds(30);

  private final RankCore core;
  private final Map<String, String> environment;

  Names(RankCore core, Map<String, String> environment) {
    this.core = core;
    this.environment = environment;
    core.control()
        .serve(
            LOOKUP, name -> Message.ofAll(read(core.jobFolder(), name.text(0)).stream().toList()));
  }

  public void publish(String service, String port) {
    try {
      if (find(service).isPresent()) {
        throw new FileAlreadyExistsException(service);
      }
      // A link appears whole, and only if there is none yet.
      Path draft =
          Files.write(core.jobFolder().resolve("draft-" + JobIds.newId()), port.getBytes(UTF_8));
      try {
        Files.createLink(file(core.jobFolder(), service), draft);
      } finally {
        Files.delete(draft);
      }
    } catch (FileAlreadyExistsException e) {
      throw new MpiError(ErrorClass.SERVICE, "the name '" + service + "' is published already", e);
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  public void unpublish(String service, String port) {
    try {
      if (!read(core.jobFolder(), service).equals(Optional.of(port))
          || !Files.deleteIfExists(file(core.jobFolder(), service))) {
        throw new MpiError(
            ErrorClass.SERVICE, "this job has not published '" + service + "' for that port here");
      }
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  public String lookup(String service) {
    try {
      return find(service)
          .orElseThrow(
              () ->
                  new MpiError(
                      ErrorClass.NAME,
                      "no running job of this user on this host has published '" + service + "'"));
    } catch (IOException e) {
      throw unserved(e);
    }
  }

  private Optional<String> find(String service) throws IOException {
    Optional<String> port = read(core.jobFolder(), service);
    for (Path job : JobFolders.open(environment).running()) {
      port = port.isPresent() ? port : read(job, service);
    }
    if (port.isPresent() || !core.job().spansHosts()) {
      return port;
    }
    return Errand.run(
            core.progress(),
            "jmca-names",
            () -> core.control().askAll(LOOKUP, Message.of(service), ANSWER_TIME))
        .stream()
        .flatMap(reply -> reply.answer().texts().stream())
        .findFirst();
  }

  private static Optional<String> read(Path jobFolder, String service) throws IOException {
    try {
      return Optional.of(Files.readString(file(jobFolder, service)));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  private static Path file(Path jobFolder, String service) {
    return jobFolder.resolve("name-" + UUID.nameUUIDFromBytes(service.getBytes(UTF_8)));
  }

  private static MpiError unserved(IOException cause) {
    return new MpiError(ErrorClass.OTHER, "the name service failed: " + cause, cause);
  }
}
