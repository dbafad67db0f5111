package mpi;

import static mpi.MPIException.guardVoid;

import java.nio.ByteBuffer;
import org.jmca.runtime.Rank;
import org.jmca.spi.Members;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jmca.support.launch.MpjArguments;
import org.jspecify.annotations.Nullable;

/** The start and the end of a program's use of MPI, and the constants. */
public class MPI {
  /** The cores that this JVM may use. */
  public static final int NUM_OF_PROCESSORS = Runtime.getRuntime().availableProcessors();

  public static final int UNDEFINED = -1;
  public static final int ANY_SOURCE = -2;
  public static final int ANY_TAG = -2;

  /** The rank that is nobody: a send to it and a receive from it end at once. */
  public static final int PROC_NULL = -3;

  public static final int THREAD_SINGLE = 1;
  public static final int THREAD_FUNNELED = 2;
  public static final int THREAD_SERIALIZED = 3;
  public static final int THREAD_MULTIPLE = 4;

  public static final int IDENT = 0;
  public static final int SIMILAR = 1;
  public static final int UNEQUAL = 2;
  public static final int CONGRUENT = 3;

  public static final int GRAPH = 1;
  public static final int CART = 2;

  public static final int TAG_UB = 0;
  public static final int HOST = 1;
  public static final int IO = 2;

  public static final int BSEND_OVERHEAD = 0;
  public static final int SEND_OVERHEAD = 0;
  public static final int RECV_OVERHEAD = 0;

  public static final Datatype NULL = new Datatype(Element.NULL);
  public static final Datatype BYTE = new Datatype(Element.BYTE);
  public static final Datatype CHAR = new Datatype(Element.CHAR);
  public static final Datatype SHORT = new Datatype(Element.SHORT);
  public static final Datatype BOOLEAN = new Datatype(Element.BOOLEAN);
  public static final Datatype INT = new Datatype(Element.INT);
  public static final Datatype LONG = new Datatype(Element.LONG);
  public static final Datatype FLOAT = new Datatype(Element.FLOAT);
  public static final Datatype DOUBLE = new Datatype(Element.DOUBLE);
  public static final Datatype PACKED = new Datatype(Element.PACKED);
  public static final Datatype LB = new Datatype(Element.LB);
  public static final Datatype UB = new Datatype(Element.UB);

  /** The elements of any {@code Object[]}, such as the rows of a two-dimensional array. */
  public static final Datatype OBJECT = new Datatype(Element.OBJECT);

  public static final Datatype SHORT2 = new Datatype(Element.SHORT, TypeMap.SHORT2);
  public static final Datatype INT2 = new Datatype(Element.INT, TypeMap.INT2);
  public static final Datatype LONG2 = new Datatype(Element.LONG, TypeMap.LONG2);
  public static final Datatype FLOAT2 = new Datatype(Element.FLOAT, TypeMap.FLOAT2);
  public static final Datatype DOUBLE2 = new Datatype(Element.DOUBLE, TypeMap.DOUBLE2);

  public static final Op MAX = Op.of(Predefined.MAX, 1);
  public static final Op MIN = Op.of(Predefined.MIN, 2);
  public static final Op SUM = Op.of(Predefined.SUM, 3);
  public static final Op PROD = Op.of(Predefined.PROD, 4);
  public static final Op LAND = Op.of(Predefined.LAND, 5);
  public static final Op BAND = Op.of(Predefined.BAND, 6);
  public static final Op LOR = Op.of(Predefined.LOR, 7);
  public static final Op BOR = Op.of(Predefined.BOR, 8);
  public static final Op LXOR = Op.of(Predefined.LXOR, 9);
  public static final Op BXOR = Op.of(Predefined.BXOR, 10);
  public static final Op MAXLOC = Op.of(Predefined.MAXLOC, 11);
  public static final Op MINLOC = Op.of(Predefined.MINLOC, 12);

  public static final Errhandler ERRORS_ARE_FATAL = new Errhandler();
  public static final Errhandler ERRORS_RETURN = new Errhandler();

  public static final Status EMPTY_STATUS = new Status();
  public static final Request REQUEST_NULL = new Request(false);
  public static final Group GROUP_EMPTY = new Group(Members.of());
  public static final Group GROUP_NULL = new Group(null);
  public static final Comm COMM_NULL = new Comm(null);

  /** This rank alone. It is an {@link Intracomm}. */
  public static final Comm COMM_SELF = new Intracomm(null);

  /** Every rank of the job. */
  @SuppressWarnings("NonFinalStaticField") // Some programs assign to it.
  public static Intracomm COMM_WORLD = new Intracomm(null);

  private static volatile Errhandler errhandler = ERRORS_RETURN;

  /** Some programs extend this class, to name its constants more briefly. */
  public MPI() {}

  /**
   * Starts MPI, or starts it again after {@link #Finalize}. Returns the arguments, without the
   * first three if a launcher added those.
   */
  public static synchronized String @Nullable [] Init(String @Nullable [] args)
      throws MPIException {
    guardVoid(Lifecycle::init);
    return args == null ? null : MpjArguments.strip(args);
  }

  /**
   * As {@link #Init}, which may also come before or after it. Whatever is required, the level is
   * {@link #THREAD_MULTIPLE}.
   */
  public static String @Nullable [] initThread(
      int required, int provided, String @Nullable [] args) {
    guardVoid(Lifecycle::initUnlessDone);
    if (required == THREAD_MULTIPLE) {
      host().otherCallers().declareThreads(true);
    }
    return args == null ? null : MpjArguments.strip(args);
  }

  /** Whether this is the thread that called {@link #Init}. */
  public static boolean isMainThread() {
    return Lifecycle.isMainThread();
  }

  /** Always {@link #THREAD_MULTIPLE}. */
  public static int queryThread() {
    return THREAD_MULTIPLE;
  }

  /** Whether {@link #Init} has been called, and {@link #Finalize} has not. */
  public static boolean Initialized() throws MPIException {
    return Lifecycle.isInitialized();
  }

  /** Waits for every rank to call it. The rank itself ends when its program does. */
  public static synchronized void Finalize() throws MPIException {
    guardVoid(Lifecycle::finish);
  }

  /** Gives buffered sends as much more room as the buffer has, in the place of an earlier one's. */
  public static void Buffer_attach(ByteBuffer buffer) throws MPIException {
    Outbox.BUFFERED.attach(buffer.capacity());
  }

  /** The same for an array. This is mpiJava's; MPJ Express lacks it. */
  public static void Buffer_attach(byte[] buffer) throws MPIException {
    Outbox.BUFFERED.attach(buffer.length);
  }

  /** Waits until the buffered sends have left, and takes their room away. */
  public static void Buffer_detach() throws MPIException {
    guardVoid(Outbox.BUFFERED::detach);
  }

  /** The name of this rank's machine, at any time. */
  public static String Get_processor_name() throws MPIException {
    return Lifecycle.processorName();
  }

  /** Notes a handler. Errors throw under either. */
  public static void Errorhandler_set(Errhandler handler) throws MPIException {
    errhandler = handler;
  }

  /** The handler last set. */
  public static Errhandler Errorhandler_get() throws MPIException {
    return errhandler;
  }

  /** Seconds since some moment in the past. */
  public static double Wtime() throws MPIException {
    return System.nanoTime() * Wtick();
  }

  /** The unit of {@link #Wtime}'s clock, in seconds. */
  public static double Wtick() throws MPIException {
    return 1e-9;
  }

  static Rank host() {
    return Lifecycle.host();
  }
}
