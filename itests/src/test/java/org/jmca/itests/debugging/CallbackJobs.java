package org.jmca.itests.debugging;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.ref.Cleaner;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.AsynchronousServerSocketChannel;
import java.nio.file.FileSystems;
import java.util.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import javax.management.NotificationEmitter;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/** Jobs of one rank that waits for itself, beside something that may or may not free it. */
public final class CallbackJobs {
  @SuppressWarnings({"NonFinalStaticField", "UnusedVariable"}) // It must not be collected.
  private static Object kept;

  private CallbackJobs() {}

  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    switch (args[0]) {
      case "process" ->
          kept = new ProcessBuilder("cat", args[1]).start().onExit().thenRun(CallbackJobs::free);
      case "signal" -> onSignal(CallbackJobs::free);
      case "signal-after-main" -> {
        var pool = Executors.newFixedThreadPool(1);
        pool.execute(() -> {});
        onSignal(() -> finish(pool::shutdown));
        return;
      }
      case "channel" -> {
        var listener = AsynchronousServerSocketChannel.open();
        kept = listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)).accept();
      }
      case "timeout" -> kept = new CompletableFuture<>().orTimeout(1, TimeUnit.HOURS);
      case "watch" -> kept = FileSystems.getDefault().newWatchService();
      case "cleaner" -> kept = Cleaner.create();
      case "jmx" ->
          ((NotificationEmitter) ManagementFactory.getMemoryMXBean())
              .addNotificationListener((_, _) -> free(), null, null);
      case "upcall" -> makeUpcallStub();
      case "library" -> load(args[1]);
      case "nothing" -> {}
      case "spent" -> useAndLeaveIdle();
      default -> throw new IllegalArgumentException(args[0]);
    }
    world.recv(new int[1], 1, MPI.INT, 0, 0);
    MPI.Finalize();
  }

  @SuppressWarnings("restricted")
  private static void makeUpcallStub() throws ReflectiveOperationException {
    MethodHandle free =
        MethodHandles.lookup()
            .findStatic(CallbackJobs.class, "free", MethodType.methodType(void.class));
    kept = Linker.nativeLinker().upcallStub(free, FunctionDescriptor.ofVoid(), Arena.global());
  }

  @SuppressWarnings("restricted")
  private static void load(String library) {
    System.load(library);
  }

  /** Each leaves a thread that has nothing more to do. */
  private static void useAndLeaveIdle() throws Exception {
    new ProcessBuilder("true").start().onExit().get();
    new CompletableFuture<>().completeOnTimeout(1, 1, TimeUnit.MILLISECONDS).get();
    Executors.newCachedThreadPool().submit(() -> {}).get();
    Executors.newScheduledThreadPool(1).schedule(() -> {}, 1, TimeUnit.MILLISECONDS).get();
    Thread.ofVirtual().start(() -> LockSupport.parkNanos(1_000_000)).join();
    kept = new Timer();
  }

  /** By reflection, as the compiler warns of these classes. */
  private static void onSignal(Runnable action) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    Object proxy =
        Proxy.newProxyInstance(
            CallbackJobs.class.getClassLoader(),
            new Class<?>[] {handler},
            (_, _, _) -> {
              action.run();
              return null;
            });
    Object usr1 = signal.getConstructor(String.class).newInstance("USR1");
    signal.getMethod("handle", signal, handler).invoke(null, usr1, proxy);
  }

  private static void free() {
    try {
      MPI.COMM_WORLD.send(new int[1], 1, MPI.INT, 0, 0);
    } catch (MPIException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void finish(Runnable last) {
    try {
      MPI.Finalize();
      last.run();
    } catch (MPIException e) {
      throw new IllegalStateException(e);
    }
  }
}
