package mpi;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jmca.runtime.comm.Similarity;
import org.jmca.spi.Communicator;
import org.jmca.spi.ErrorClass;
import org.jmca.spi.Members;
import org.jmca.spi.MpiError;
import org.jmca.spi.datatype.TypeMap;
import org.jmca.spi.op.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Starts and ends MPI, and holds its constants.
 *
 * {@snippet :
 * MPI.Init(args);
 * int[] sum = {MPI.COMM_WORLD.getRank()};
 * MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
 * MPI.Finalize();
 * }
 */
public final class MPI {
  /** A thread level: the program has one thread. */
  public static final int THREAD_SINGLE = 0;

  /** A thread level: only the main thread calls MPI. */
  public static final int THREAD_FUNNELED = 1;

  /** A thread level: one thread at a time calls MPI. */
  public static final int THREAD_SERIALIZED = 2;

  /** A thread level: any threads call MPI at once. */
  public static final int THREAD_MULTIPLE = 3;

  /** A topology: a grid. */
  public static final int CART = 1;

  /** A topology: a graph that every rank knows whole. */
  public static final int GRAPH = 2;

  /** A topology: a graph of which each rank knows its own edges. */
  public static final int DIST_GRAPH = 3;

  /** In a receive or a probe: any sender. */
  public static final int ANY_SOURCE = Communicator.ANY_SOURCE;

  /** In a receive or a probe: any tag. */
  public static final int ANY_TAG = Communicator.ANY_TAG;

  /** The rank that is nobody: a send to it or a receive from it completes at once. */
  public static final int PROC_NULL = Communicator.PROC_NULL;

  /** The root's name for itself in a collective on an intercommunicator. */
  public static final int ROOT = Communicator.ROOT;

  /** No rank, count, index, colour or topology. */
  public static final int UNDEFINED = -32766;

  /** A comparison: one communicator, or groups with the same members in the same order. */
  public static final int IDENT = Similarity.IDENT.ordinal();

  /** A comparison: two communicators with the same members in the same order. */
  public static final int CONGRUENT = Similarity.CONGRUENT.ordinal();

  /** A comparison: the same members in another order. */
  public static final int SIMILAR = Similarity.SIMILAR.ordinal();

  /** A comparison: different members. */
  public static final int UNEQUAL = Similarity.UNEQUAL.ordinal();

  /** An attribute of the world: the highest tag. */
  public static final int TAG_UB = 0;

  /** An attribute of the world: the rank of the host process, of which there is none. */
  public static final int HOST = 1;

  /** An attribute of the world: the rank that can do input and output, which is any. */
  public static final int IO = 2;

  /** An attribute of the world: whether all ranks' clocks agree, as a Boolean. */
  public static final int WTIME_IS_GLOBAL = 3;

  /** An attribute of the world: the index of this rank's program among those of the job. */
  public static final int APPNUM = 4;

  /** An attribute of the world: the highest error code. */
  public static final int LASTUSEDCODE = 5;

  /** An attribute of the world: how many ranks the job could usefully have. */
  public static final int UNIVERSE_SIZE = 6;

  /** An attribute of a window: its address. */
  public static final int WIN_BASE = 7;

  /** An attribute of a window: its size in bytes. */
  public static final int WIN_SIZE = 8;

  /** An attribute of a window: its displacement unit in bytes. */
  public static final int WIN_DISP_UNIT = 9;

  /** A number that is no attribute's key. */
  public static final int KEYVAL_INVALID = -1;

  /** The 3 of MPI 3.1. */
  public static final int VERSION = 3;

  /** The 1 of MPI 3.1. */
  public static final int SUBVERSION = 1;

  /** The bytes of the attached buffer that a buffered send takes beyond its data. */
  public static final int BSEND_OVERHEAD = 128;

  /** A handle's name is cut to fewer characters than this. */
  public static final int MAX_OBJECT_NAME = 64;

  /** The longest name of a port. */
  public static final int MAX_PORT_NAME = 1024;

  /** The longest name of a data representation. */
  public static final int MAX_DATAREP_STRING = 128;

  /** The longest key of an Info. */
  public static final int MAX_INFO_KEY = 36;

  /** The longest value of an Info. */
  public static final int MAX_INFO_VAL = 256;

  /** An array's order: the last index varies fastest. */
  public static final int ORDER_C = 0;

  /** An array's order: the first index varies fastest. */
  public static final int ORDER_FORTRAN = 1;

  /** A distribution: one block for each process. */
  public static final int DISTRIBUTE_BLOCK = 0;

  /** A distribution: blocks dealt out in turn. */
  public static final int DISTRIBUTE_CYCLIC = 1;

  /** A distribution: the dimension is not divided. */
  public static final int DISTRIBUTE_NONE = 2;

  /** A distribution's default block length. */
  public static final int DISTRIBUTE_DFLT_DARG = -1;

  /** A file mode: create it if it is missing. */
  public static final int MODE_CREATE = 1;

  /** A file mode: read only. */
  public static final int MODE_RDONLY = 2;

  /** A file mode: write only. */
  public static final int MODE_WRONLY = 4;

  /** A file mode: read and write. */
  public static final int MODE_RDWR = 8;

  /** A file mode: delete it when it is closed. */
  public static final int MODE_DELETE_ON_CLOSE = 16;

  /** A file mode: nobody else opens it meanwhile. */
  public static final int MODE_UNIQUE_OPEN = 32;

  /** A file mode: creating it fails if it exists. */
  public static final int MODE_EXCL = 64;

  /** A file mode: the pointers start at its end. */
  public static final int MODE_APPEND = 128;

  /** A file mode: it is only accessed in sequence. */
  public static final int MODE_SEQUENTIAL = 256;

  /** A view's displacement: where the shared pointer is. */
  public static final int DISPLACEMENT_CURRENT = -54278278;

  /** A seek from the start of the view. */
  public static final int SEEK_SET = 600;

  /** A seek from the pointer. */
  public static final int SEEK_CUR = 602;

  /** A seek from the end of the file. */
  public static final int SEEK_END = 604;

  /** A promise about a window: the matching call has been made, or no lock conflicts. */
  public static final int MODE_NOCHECK = 1;

  /** A promise about a fence: it completes no access. */
  public static final int MODE_NOPRECEDE = 2;

  /** A promise about a window: nobody writes to it remotely in this epoch. */
  public static final int MODE_NOPUT = 4;

  /** A promise about a window: it has had no local store since the last epoch. */
  public static final int MODE_NOSTORE = 8;

  /** A promise about a fence: no access follows it. */
  public static final int MODE_NOSUCCEED = 16;

  /** A window lock that keeps all others out. */
  public static final int LOCK_EXCLUSIVE = 1;

  /** A window lock that admits other shared locks. */
  public static final int LOCK_SHARED = 2;

  /** No error. */
  public static final int SUCCESS = 0;

  /** No error code is higher. */
  public static final int ERR_LASTCODE = 92;

  /** A name that Open MPI's bindings had. No call reports it. */
  public static final int ERR_SYSRESOURCE = 0;

  /** An error class: invalid buffer. */
  public static final int ERR_BUFFER = ErrorClass.BUFFER.code();

  /** An error class: invalid count. */
  public static final int ERR_COUNT = ErrorClass.COUNT.code();

  /** An error class: invalid datatype. */
  public static final int ERR_TYPE = ErrorClass.TYPE.code();

  /** An error class: invalid tag. */
  public static final int ERR_TAG = ErrorClass.TAG.code();

  /** An error class: invalid communicator. */
  public static final int ERR_COMM = ErrorClass.COMM.code();

  /** An error class: invalid rank. */
  public static final int ERR_RANK = ErrorClass.RANK.code();

  /** An error class: invalid request. */
  public static final int ERR_REQUEST = ErrorClass.REQUEST.code();

  /** An error class: invalid root. */
  public static final int ERR_ROOT = ErrorClass.ROOT.code();

  /** An error class: invalid group. */
  public static final int ERR_GROUP = ErrorClass.GROUP.code();

  /** An error class: invalid reduce operation. */
  public static final int ERR_OP = ErrorClass.OP.code();

  /** An error class: invalid topology. */
  public static final int ERR_TOPOLOGY = ErrorClass.TOPOLOGY.code();

  /** An error class: invalid dimensions. */
  public static final int ERR_DIMS = ErrorClass.DIMS.code();

  /** An error class: invalid argument. */
  public static final int ERR_ARG = ErrorClass.ARG.code();

  /** An error class: unknown error. */
  public static final int ERR_UNKNOWN = ErrorClass.UNKNOWN.code();

  /** An error class: message truncated. */
  public static final int ERR_TRUNCATE = ErrorClass.TRUNCATE.code();

  /** An error class: error. */
  public static final int ERR_OTHER = ErrorClass.OTHER.code();

  /** An error class: internal error. */
  public static final int ERR_INTERN = ErrorClass.INTERN.code();

  /** An error class: error code in status. */
  public static final int ERR_IN_STATUS = ErrorClass.IN_STATUS.code();

  /** An error class: pending request. */
  public static final int ERR_PENDING = ErrorClass.PENDING.code();

  /** An error class: access denied. */
  public static final int ERR_ACCESS = ErrorClass.ACCESS.code();

  /** An error class: invalid access mode. */
  public static final int ERR_AMODE = ErrorClass.AMODE.code();

  /** An error class: invalid assertion. */
  public static final int ERR_ASSERT = ErrorClass.ASSERT.code();

  /** An error class: bad file name. */
  public static final int ERR_BAD_FILE = ErrorClass.BAD_FILE.code();

  /** An error class: invalid base. */
  public static final int ERR_BASE = ErrorClass.BASE.code();

  /** An error class: data conversion failed. */
  public static final int ERR_CONVERSION = ErrorClass.CONVERSION.code();

  /** An error class: invalid displacement. */
  public static final int ERR_DISP = ErrorClass.DISP.code();

  /** An error class: data representation exists. */
  public static final int ERR_DUP_DATAREP = ErrorClass.DUP_DATAREP.code();

  /** An error class: file exists. */
  public static final int ERR_FILE_EXISTS = ErrorClass.FILE_EXISTS.code();

  /** An error class: file in use. */
  public static final int ERR_FILE_IN_USE = ErrorClass.FILE_IN_USE.code();

  /** An error class: invalid file. */
  public static final int ERR_FILE = ErrorClass.FILE.code();

  /** An error class: invalid info key. */
  public static final int ERR_INFO_KEY = ErrorClass.INFO_KEY.code();

  /** An error class: no such info key. */
  public static final int ERR_INFO_NOKEY = ErrorClass.INFO_NOKEY.code();

  /** An error class: invalid info value. */
  public static final int ERR_INFO_VALUE = ErrorClass.INFO_VALUE.code();

  /** An error class: invalid info object. */
  public static final int ERR_INFO = ErrorClass.INFO.code();

  /** An error class: input or output failed. */
  public static final int ERR_IO = ErrorClass.IO.code();

  /** An error class: invalid key value. */
  public static final int ERR_KEYVAL = ErrorClass.KEYVAL.code();

  /** An error class: invalid lock type. */
  public static final int ERR_LOCKTYPE = ErrorClass.LOCKTYPE.code();

  /** An error class: no such service name. */
  public static final int ERR_NAME = ErrorClass.NAME.code();

  /** An error class: out of memory. */
  public static final int ERR_NO_MEM = ErrorClass.NO_MEM.code();

  /** An error class: arguments differ between ranks. */
  public static final int ERR_NOT_SAME = ErrorClass.NOT_SAME.code();

  /** An error class: no space left. */
  public static final int ERR_NO_SPACE = ErrorClass.NO_SPACE.code();

  /** An error class: no such file. */
  public static final int ERR_NO_SUCH_FILE = ErrorClass.NO_SUCH_FILE.code();

  /** An error class: invalid port. */
  public static final int ERR_PORT = ErrorClass.PORT.code();

  /** An error class: quota exceeded. */
  public static final int ERR_QUOTA = ErrorClass.QUOTA.code();

  /** An error class: file is read-only. */
  public static final int ERR_READ_ONLY = ErrorClass.READ_ONLY.code();

  /** An error class: conflicting window accesses. */
  public static final int ERR_RMA_CONFLICT = ErrorClass.RMA_CONFLICT.code();

  /** An error class: wrong window synchronisation. */
  public static final int ERR_RMA_SYNC = ErrorClass.RMA_SYNC.code();

  /** An error class: invalid service name. */
  public static final int ERR_SERVICE = ErrorClass.SERVICE.code();

  /** An error class: invalid size. */
  public static final int ERR_SIZE = ErrorClass.SIZE.code();

  /** An error class: could not spawn. */
  public static final int ERR_SPAWN = ErrorClass.SPAWN.code();

  /** An error class: unsupported data representation. */
  public static final int ERR_UNSUPPORTED_DATAREP = ErrorClass.UNSUPPORTED_DATAREP.code();

  /** An error class: unsupported operation. */
  public static final int ERR_UNSUPPORTED_OPERATION = ErrorClass.UNSUPPORTED_OPERATION.code();

  /** An error class: invalid window. */
  public static final int ERR_WIN = ErrorClass.WIN.code();

  /** An error class: access outside the window. */
  public static final int ERR_RMA_RANGE = ErrorClass.RMA_RANGE.code();

  /** An error class: invalid window attachment. */
  public static final int ERR_RMA_ATTACH = ErrorClass.RMA_ATTACH.code();

  /** An error class: wrong window flavour. */
  public static final int ERR_RMA_FLAVOR = ErrorClass.RMA_FLAVOR.code();

  /** An error class: memory cannot be shared. */
  public static final int ERR_RMA_SHARED = ErrorClass.RMA_SHARED.code();

  /** An error class: a peer has ended. */
  public static final int ERR_PROC_ABORTED = ErrorClass.PROC_ABORTED.code();

  /** An error class: the call needs a rank that has died. */
  public static final int ERR_PROC_FAILED = ErrorClass.PROC_FAILED.code();

  /**
   * An error class: a possible sender has died, and the receive from any source is still posted.
   */
  public static final int ERR_PROC_FAILED_PENDING = ErrorClass.PROC_FAILED_PENDING.code();

  /** An error class: a member has {@linkplain Comm#revoke revoked} the communicator. */
  public static final int ERR_REVOKED = ErrorClass.REVOKED.code();

  /** A {@code byte}, which reduces as an unsigned number. */
  public static final Datatype BYTE = Datatype.predefined(TypeMap.BYTE);

  /** One {@code boolean}. */
  public static final Datatype BOOLEAN = Datatype.predefined(TypeMap.BOOLEAN);

  /** One {@code char}. */
  public static final Datatype CHAR = Datatype.predefined(TypeMap.CHAR);

  /** One {@code short}. */
  public static final Datatype SHORT = Datatype.predefined(TypeMap.SHORT);

  /** One {@code int}. */
  public static final Datatype INT = Datatype.predefined(TypeMap.INT);

  /** One {@code long}. */
  public static final Datatype LONG = Datatype.predefined(TypeMap.LONG);

  /** One {@code float}. */
  public static final Datatype FLOAT = Datatype.predefined(TypeMap.FLOAT);

  /** One {@code double}. */
  public static final Datatype DOUBLE = Datatype.predefined(TypeMap.DOUBLE);

  /** A byte of what {@link Comm#pack} wrote. */
  public static final Datatype PACKED = Datatype.predefined(TypeMap.PACKED);

  /** Two floats: see {@link FloatComplex}. */
  public static final Datatype FLOAT_COMPLEX = Datatype.predefined(TypeMap.FLOAT_COMPLEX);

  /** Two doubles: see {@link DoubleComplex}. */
  public static final Datatype DOUBLE_COMPLEX = Datatype.predefined(TypeMap.DOUBLE_COMPLEX);

  /** An int and its index: see {@link Int2}. */
  public static final Datatype INT2 = Datatype.predefined(TypeMap.INT2);

  /** A short and its index: see {@link ShortInt}. */
  public static final Datatype SHORT_INT = Datatype.predefined(TypeMap.SHORT_INT);

  /** A long and its index: see {@link LongInt}. */
  public static final Datatype LONG_INT = Datatype.predefined(TypeMap.LONG_INT);

  /** A float and its index: see {@link FloatInt}. */
  public static final Datatype FLOAT_INT = Datatype.predefined(TypeMap.FLOAT_INT);

  /** A double and its index: see {@link DoubleInt}. */
  public static final Datatype DOUBLE_INT = Datatype.predefined(TypeMap.DOUBLE_INT);

  /** The null datatype. */
  public static final Datatype DATATYPE_NULL = Datatype.none();

  /** Reads and writes the elements of {@link #INT2}. */
  public static final Int2 int2 = new Int2();

  /** Reads and writes the elements of {@link #SHORT_INT}. */
  public static final ShortInt shortInt = new ShortInt();

  /** Reads and writes the elements of {@link #LONG_INT}. */
  public static final LongInt longInt = new LongInt();

  /** Reads and writes the elements of {@link #FLOAT_INT}. */
  public static final FloatInt floatInt = new FloatInt();

  /** Reads and writes the elements of {@link #DOUBLE_INT}. */
  public static final DoubleInt doubleInt = new DoubleInt();

  /** The maximum. */
  public static final Op MAX = Op.predefined(Predefined.MAX);

  /** The minimum. */
  public static final Op MIN = Op.predefined(Predefined.MIN);

  /** The sum. */
  public static final Op SUM = Op.predefined(Predefined.SUM);

  /** The product. */
  public static final Op PROD = Op.predefined(Predefined.PROD);

  /** Logical and. */
  public static final Op LAND = Op.predefined(Predefined.LAND);

  /** Bitwise and. */
  public static final Op BAND = Op.predefined(Predefined.BAND);

  /** Logical or. */
  public static final Op LOR = Op.predefined(Predefined.LOR);

  /** Bitwise or. */
  public static final Op BOR = Op.predefined(Predefined.BOR);

  /** Logical exclusive or. */
  public static final Op LXOR = Op.predefined(Predefined.LXOR);

  /** Bitwise exclusive or. */
  public static final Op BXOR = Op.predefined(Predefined.BXOR);

  /** The minimum of pairs, with its lowest index. */
  public static final Op MINLOC = Op.predefined(Predefined.MINLOC);

  /** The maximum of pairs, with its lowest index. */
  public static final Op MAXLOC = Op.predefined(Predefined.MAXLOC);

  /** In a window: takes the new value. */
  public static final Op REPLACE = Op.predefined(Predefined.REPLACE);

  /** In a window: keeps the old value. */
  public static final Op NO_OP = Op.predefined(Predefined.NO_OP);

  /** The group with no members. */
  public static final Group GROUP_EMPTY = new Group(null, Members.of());

  /** The null request, which is always complete. */
  public static final Request REQUEST_NULL = new Request(null, null);

  /** How this rank was started: {@code command}, {@code argv}, {@code maxprocs} and more. */
  public static final Info INFO_ENV = Info.environment();

  /** No hints. */
  public static final Info INFO_NULL = Info.none();

  /**
   * The default handler: shows the error with its Java stack and ends the job, with the error code
   * as its status. Where ranks are threads or live in a container, the failed call throws instead.
   */
  public static final Errhandler ERRORS_ARE_FATAL = Errhandler.FATAL;

  /** The same as {@link #ERRORS_ARE_FATAL}: a job does not outlive some of its ranks. */
  public static final Errhandler ERRORS_ABORT = Errhandler.ABORT;

  /** The handler under which a failed call throws an {@link MPIException}. */
  public static final Errhandler ERRORS_RETURN = Errhandler.RETURN;

  private static final Environment ENVIRONMENT = new Environment();

  /** Every rank of the job. It can be used between {@link #Init} and {@link #Finalize}. */
  public static final Intracomm COMM_WORLD = ENVIRONMENT.session().world();

  /** This rank alone. It can be used between {@link #Init} and {@link #Finalize}. */
  public static final Intracomm COMM_SELF = ENVIRONMENT.session().self();

  private static final long CLOCK_ORIGIN = System.nanoTime();
  private static final double SECONDS_PER_TICK = 1e-9;

  /** An instance has no use, but programs for Open MPI's bindings could make one. */
  public MPI() {}

  /**
   * Joins the job that started this JVM, or makes it a job of one rank.
   *
   * @return a copy of {@code args}, with nothing removed; no arguments for null
   * @throws MPIException if it has been called before, or the rank cannot start
   */
  public static String[] Init(String @Nullable [] args) throws MPIException {
    ENVIRONMENT.start(THREAD_SINGLE);
    return args == null ? new String[0] : args.clone();
  }

  /**
   * As {@link #Init}. The library is safe for any threads, whatever level is asked for.
   *
   * @param required one of the {@code THREAD_} levels
   * @return that level
   */
  public static int InitThread(String @Nullable [] args, int required) throws MPIException {
    ENVIRONMENT.start(Math.clamp(required, THREAD_SINGLE, THREAD_MULTIPLE));
    return queryThread();
  }

  /**
   * Leaves the job. Every rank must call it. The attributes of {@link #COMM_SELF} are deleted
   * first, and buffered sends and sends whose request was freed are still delivered.
   */
  public static void Finalize() throws MPIException {
    ENVIRONMENT.finish();
  }

  /** Whether {@link #Init} has succeeded. It stays true after {@link #Finalize}. */
  public static boolean isInitialized() throws MPIException {
    return ENVIRONMENT.session().hasOpened();
  }

  /** Whether {@link #Finalize} has been called. */
  public static boolean isFinalized() throws MPIException {
    return ENVIRONMENT.session().hasOpened() && !ENVIRONMENT.session().isOpen();
  }

  /** The thread level that {@link #InitThread} returned; {@link #THREAD_SINGLE} after Init. */
  public static int queryThread() throws MPIException {
    return ENVIRONMENT.threadLevel();
  }

  /** Whether the calling thread is the one that called {@link #Init}. */
  public static boolean isThreadMain() throws MPIException {
    return ENVIRONMENT.isMainThread();
  }

  /** The seconds since some moment in this rank's past, on a clock that never goes back. */
  public static double wtime() throws MPIException {
    return (System.nanoTime() - CLOCK_ORIGIN) * SECONDS_PER_TICK;
  }

  /** The resolution of {@link #wtime()}, in seconds. */
  public static double wtick() throws MPIException {
    return SECONDS_PER_TICK;
  }

  /** The name of this rank's host. */
  public static String getProcessorName() throws MPIException {
    return Session.any(ENVIRONMENT.session()).rank().self().host();
  }

  /** The version of the standard. */
  public static Version getVersion() {
    return new Version(VERSION, SUBVERSION);
  }

  /** The library's name and version. */
  public static String getLibVersion() {
    return Environment.libraryVersion();
  }

  /** A hook for profilers. The standard has the library itself do nothing here. */
  public static void pControl(int level, @Nullable Object obj) {}

  /** See {@link Session#attachBuffer}. */
  public static void attachBuffer(byte[] buffer) throws MPIException {
    ENVIRONMENT.session().attachBuffer(buffer);
  }

  /** See {@link Session#detachBuffer}. */
  public static byte @Nullable [] detachBuffer() throws MPIException {
    return ENVIRONMENT.session().detachBuffer();
  }

  /** A direct buffer of so many bytes, in the machine's byte order and under 2 GiB. */
  public static ByteBuffer newByteBuffer(int capacity) {
    return Buffers.allocate(capacity, Byte.BYTES);
  }

  /** A direct buffer of so many chars, in the machine's byte order and under 2 GiB. */
  public static CharBuffer newCharBuffer(int capacity) {
    return Buffers.allocate(capacity, Character.BYTES).asCharBuffer();
  }

  /** A direct buffer of so many shorts, in the machine's byte order and under 2 GiB. */
  public static ShortBuffer newShortBuffer(int capacity) {
    return Buffers.allocate(capacity, Short.BYTES).asShortBuffer();
  }

  /** A direct buffer of so many ints, in the machine's byte order and under 2 GiB. */
  public static IntBuffer newIntBuffer(int capacity) {
    return Buffers.allocate(capacity, Integer.BYTES).asIntBuffer();
  }

  /** A direct buffer of so many longs, in the machine's byte order and under 2 GiB. */
  public static LongBuffer newLongBuffer(int capacity) {
    return Buffers.allocate(capacity, Long.BYTES).asLongBuffer();
  }

  /** A direct buffer of so many floats, in the machine's byte order and under 2 GiB. */
  public static FloatBuffer newFloatBuffer(int capacity) {
    return Buffers.allocate(capacity, Float.BYTES).asFloatBuffer();
  }

  /** A direct buffer of so many doubles, in the machine's byte order and under 2 GiB. */
  public static DoubleBuffer newDoubleBuffer(int capacity) {
    return Buffers.allocate(capacity, Double.BYTES).asDoubleBuffer();
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static ByteBuffer slice(byte[] buf, int offset) {
    return slice(ByteBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static ByteBuffer slice(ByteBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static CharBuffer slice(char[] buf, int offset) {
    return slice(CharBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static CharBuffer slice(CharBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static ShortBuffer slice(short[] buf, int offset) {
    return slice(ShortBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static ShortBuffer slice(ShortBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static IntBuffer slice(int[] buf, int offset) {
    return slice(IntBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static IntBuffer slice(IntBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static LongBuffer slice(long[] buf, int offset) {
    return slice(LongBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static LongBuffer slice(LongBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static FloatBuffer slice(float[] buf, int offset) {
    return slice(FloatBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static FloatBuffer slice(FloatBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** The rest of an array from an index on, as a buffer that shares it. */
  public static DoubleBuffer slice(double[] buf, int offset) {
    return slice(DoubleBuffer.wrap(buf), offset);
  }

  /** The rest of a buffer from an index on. The argument's position moves there. */
  public static DoubleBuffer slice(DoubleBuffer buf, int offset) {
    return Buffers.slice(buf, offset);
  }

  /** Whether MPI is initialized, or another session is open. */
  static boolean isActive() {
    return Session.isAnyOpen();
  }

  /** Throws unless {@link #isActive()}. */
  static void check() throws MPIException {
    if (!isActive()) {
      ENVIRONMENT.session().requireOpen();
    }
    ENVIRONMENT.session().noteThread();
  }

  /** Hands an error that concerns no session to the handler of COMM_WORLD, if that is in use. */
  static MPIException fail(MpiError error) throws MPIException {
    return COMM_WORLD.fail(error);
  }
}
