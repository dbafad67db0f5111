package org.jmca.io.nio;

import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.MpiError;
import org.jmca.support.linux.Errno;

/** Gives a failure of the file system its error class. */
final class Failures {
  private record Cause(ErrorClass errorClass, String reason) {}

  private Failures() {}

  /** {@code action} completes "cannot". */
  static MpiError of(String action, IOException failure) {
    Cause cause =
        switch (failure) {
          case NoSuchFileException _ ->
              new Cause(ErrorClass.NO_SUCH_FILE, "No such file or directory");
          case AccessDeniedException _ -> new Cause(ErrorClass.ACCESS, "Permission denied");
          case FileAlreadyExistsException _ -> new Cause(ErrorClass.FILE_EXISTS, "File exists");
          case ClosedChannelException _ -> new Cause(ErrorClass.IO, "io/nio has been stopped");
          case FileSystemException named -> told(String.valueOf(named.getReason()));
          default -> told(String.valueOf(failure.getMessage()));
        };
    return new MpiError(cause.errorClass, "cannot " + action + ": " + cause.reason, failure);
  }

  private static Cause told(String reason) {
    ErrorClass errorClass =
        Arrays.stream(Errno.values())
            .filter(errno -> errno.isToldBy(reason))
            .map(Failures::classOf)
            .findFirst()
            .orElse(ErrorClass.IO);
    return new Cause(errorClass, reason);
  }

  private static ErrorClass classOf(Errno errno) {
    return switch (errno) {
      case EPERM, EACCES -> ErrorClass.ACCESS;
      case ENOSPC -> ErrorClass.NO_SPACE;
      case EDQUOT -> ErrorClass.QUOTA;
      case EROFS -> ErrorClass.READ_ONLY;
      case ETXTBSY, EBUSY -> ErrorClass.FILE_IN_USE;
      case EISDIR, ENOTDIR, ENAMETOOLONG, ELOOP -> ErrorClass.BAD_FILE;
    };
  }
}
