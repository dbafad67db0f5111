package org.jmca.support.launch;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringTokenizer;
import org.jmca.base.util.ResourceShortages;

/**
 * The folders of one user's jobs on this host: {@code TMP/jmca-USER/JOB_ID}, where TMP is {@code
 * JMCA_TMPDIR} or the JVM's temporary folder.
 *
 * <p>A process that keeps a job alive leaves a mark in its folder. The last to leave removes the
 * folder, and the next job removes those whose marks all name dead processes.
 */
public final class JobFolders {
  public static final String TMPDIR_VARIABLE = "JMCA_TMPDIR";

  /** The one entry beside the jobs that is kept: for a user whose home cannot hold a cache. */
  public static final String CACHE = "cache";

  private static final String NO_JOB = "process.";
  private static final String DISCARDED = NO_JOB + "discarded.";
  private static final String MARK = FolderMarks.PREFIX;
  private static final Set<PosixFilePermission> OWNER_ONLY =
      PosixFilePermissions.fromString("rwx------");

  /** How long a folder with no live mark is spared, as its job may be about to make one. */
  private static final long UNMARKED_MILLIS = 60_000;

  private static final int REMOVE_ATTEMPTS = 5;

  private final Path root;

  private JobFolders(Path root) {
    this.root = root;
  }

  /** Makes the user's folder if need be, and refuses one that somebody else could enter. */
  public static JobFolders open(Map<String, String> environment) throws IOException {
    String chosen = environment.getOrDefault(TMPDIR_VARIABLE, "");
    Path tmp = Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    try {
      Path root = Files.createDirectories(tmp.toAbsolutePath()).resolve("jmca-" + outerUserName());
      createPrivate(root);
      return new JobFolders(root);
    } catch (FileSystemException e) {
      throw new IOException(ResourceShortages.cannotWrite(tmp, e), e);
    }
  }

  /**
   * A place for what a process makes before it has met its launcher. Under {@code jmca run} that is
   * the job's folder. Otherwise it is a folder of its own, which is cleared away like a job's.
   */
  public static FolderHold beforeInit(Map<String, String> environment) throws IOException {
    String job = environment.get(LaunchProtocol.FOLDER_VARIABLE);
    return job != null && Files.isDirectory(Path.of(job))
        ? new FolderHold(Path.of(job))
        : open(environment).enter(NO_JOB + JobIds.newId());
  }

  /** The folder that holds the jobs' folders. */
  public Path root() {
    return root;
  }

  /** Makes or joins a job's folder for this process, and clears away what dead jobs left. */
  public FolderHold enter(String jobId) throws IOException {
    Path folder = root.resolve(jobId);
    for (Path other : list(root, "")) {
      if (!other.equals(folder) && !other.endsWith(CACHE) && isAbandoned(other)) {
        remove(other);
      }
    }
    try {
      createPrivate(folder);
      return new FolderHold(folder, FolderMarks.place(folder));
    } catch (FileSystemException e) {
      var _ = folder.toFile().delete(); // Only if it is empty, and so nobody's.
      throw new IOException(ResourceShortages.cannotWrite(root, e), e);
    }
  }

  /** The folders of the jobs that are running. */
  public List<Path> running() throws IOException {
    List<Path> running = new ArrayList<>();
    for (Path folder : list(root, "")) {
      if (!folder.getFileName().toString().startsWith(NO_JOB) && isHeld(folder)) {
        running.add(folder);
      }
    }
    return running;
  }

  /** Takes this process's mark away, and the folder too unless a live process holds it. */
  // One thread at a time, so that one which leaves in order to halt cannot cut another short.
  static synchronized void leave(Path folder) throws IOException {
    Path own = folder.resolve(FolderMarks.ownName());
    if (!list(folder, MARK).equals(List.of(own))) {
      Files.deleteIfExists(own);
      if (isHeld(folder)) {
        return;
      }
    }
    discard(folder);
  }

  /** Takes a job's folder away in one step. If this process is killed, the next job finishes. */
  public static synchronized void discard(Path folder) throws IOException {
    try {
      remove(Files.move(folder, folder.resolveSibling(DISCARDED + JobIds.newId())));
    } catch (NoSuchFileException _) {
      // Another process was faster.
    }
  }

  /** Also discards what the job's processes made {@link #beforeInit}, as all are to be killed. */
  static void discardWithProcesses(Path folder) throws IOException {
    Set<Path> marks = new HashSet<>();
    for (Path mark : list(folder, MARK)) {
      marks.add(mark.getFileName());
    }
    discard(folder);
    for (Path other : list(folder.resolveSibling(""), NO_JOB)) {
      if (list(other, MARK).stream().map(Path::getFileName).anyMatch(marks::contains)) {
        discard(other);
      }
    }
  }

  /** Removes a folder with all that it holds. Others may be removing or filling it meanwhile. */
  public static synchronized void remove(Path path) throws IOException {
    OutsideFiles.removeTargetOf(path);
    for (int attempt = 1; ; attempt++) {
      for (Path child : list(path, "")) {
        remove(child);
      }
      try {
        Files.deleteIfExists(path);
        return;
      } catch (DirectoryNotEmptyException e) {
        if (attempt == REMOVE_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private static boolean isAbandoned(Path folder) throws IOException {
    if (folder.getFileName().toString().startsWith(DISCARDED)) {
      return true;
    }
    boolean marked = !list(folder, MARK).isEmpty();
    long age = System.currentTimeMillis() - folder.toFile().lastModified();
    return (marked || age > UNMARKED_MILLIS) && !isHeld(folder);
  }

  private static boolean isHeld(Path folder) throws IOException {
    for (Path mark : list(folder, MARK)) {
      if (FolderMarks.isLive(mark)) {
        return true;
      }
    }
    return false;
  }

  /** The entries whose names have a prefix; none for a file, a link or nothing. */
  private static List<Path> list(Path folder, String prefix) throws IOException {
    List<Path> entries = new ArrayList<>();
    if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)) {
      try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
        for (Path entry : stream) {
          if (entry.getFileName().toString().startsWith(prefix)) {
            entries.add(entry);
          }
        }
      } catch (NoSuchFileException | DirectoryIteratorException _) {
        return List.of(); // Another process has just removed it.
      }
    }
    return entries;
  }

  private static void createPrivate(Path folder) throws IOException {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createDirectories(folder); // Windows gives each user a temporary folder of their own.
      return;
    }
    try {
      Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    } catch (FileAlreadyExistsException _) {
      PosixFileAttributes found =
          Files.readAttributes(folder, PosixFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      if (!found.isDirectory()
          || !found.permissions().equals(OWNER_ONLY)
          || !found.owner().getName().equals(userName())) {
        throw new IOException(
            folder
                + " is not a folder that only user "
                + userName()
                + " can enter; remove it, or set "
                + TMPDIR_VARIABLE
                + " to another place");
      }
    }
  }

  /** Every user can be root in a user namespace of their own, and they must not share a folder. */
  private static String outerUserName() throws IOException {
    String name = userName();
    Path map = Path.of("/proc/self/uid_map");
    if (!name.equals("root") || !Files.exists(map)) {
      return name;
    }
    // Its first line is "inner outer count".
    StringTokenizer ids = new StringTokenizer(Files.readString(map));
    String outer = ids.countTokens() > 1 && ids.nextToken().equals("0") ? ids.nextToken() : "0";
    return outer.equals("0") ? name : outer;
  }

  /** The owner of our files, also for a user id that has no name, as in many containers. */
  private static String userName() throws IOException {
    Path self = Path.of("/proc/self");
    return Files.exists(self) ? Files.getOwner(self).getName() : System.getProperty("user.name");
  }
}
