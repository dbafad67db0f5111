package org.jmca.runtime.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jmca.runtime.control.ControlChannel;
import org.jmca.runtime.control.Topic;
import org.jmca.runtime.progress.BlockingTask;
import org.jmca.runtime.progress.ProgressEngine;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.spi.ptl.JobInfo;
import org.jmca.support.launch.JobFolders;
import org.jmca.support.launch.JobIds;

/**
 * The name service. A name is a file in its publisher's job folder, so the same user's jobs on that
 * host see it, and it ends with its job. The job's ranks on other hosts ask for it.
 */
public final class NameService {
  /** The port that a rank's host has under a name, if any. */
  private record Found(List<String> ports) {}

  private static final Topic<String, Found> LOOKUP =
      new Topic<>("names.lookup", String.class, Found.class);
  private static final Duration ANSWER_TIME = Duration.ofSeconds(30);

  private final JobInfo job;
  private final ControlChannel control;
  private final ProgressEngine progress;
  private final Map<String, String> environment;

  public NameService(
      JobInfo job,
      ControlChannel control,
      ProgressEngine progress,
      Map<String, String> environment) {
    this.job = job;
    this.control = control;
    this.progress = progress;
    this.environment = environment;
    control.serve(LOOKUP, name -> new Found(read(job.folder(), name).stream().toList()));
  }

  public void publish(String service, String port) {
    try {
      if (find(service).isPresent()) {
        throw new FileAlreadyExistsException(service);
      }
      // A link appears whole, and only if there is none yet.
      Path draft =
          Files.write(job.folder().resolve("draft-" + JobIds.newId()), port.getBytes(UTF_8));
      try {
        Files.createLink(file(job.folder(), service), draft);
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
      if (!read(job.folder(), service).equals(Optional.of(port))
          || !Files.deleteIfExists(file(job.folder(), service))) {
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
    Optional<String> port = read(job.folder(), service);
    for (Path other : JobFolders.open(environment).running()) {
      port = port.isPresent() ? port : read(other, service);
    }
    if (port.isPresent() || !job.spansHosts()) {
      return port;
    }
    return BlockingTask.run(
            progress, "jmca-names", () -> control.askAll(LOOKUP, service, ANSWER_TIME))
        .stream()
        .filter(reply -> reply.refusal() == null)
        .flatMap(reply -> reply.orThrow().ports().stream())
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
