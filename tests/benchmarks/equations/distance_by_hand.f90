! distance.luc in MPI: a pipeline in which each rank keeps its part of one row, and passes on the
! last column of a band of rows.
program distance
  use mpi
  implicit none
  integer(8), parameter :: n = 50000, band = 200
  integer(8), allocatable :: row(:), a(:)
  integer(8) :: column(band), first, last, top, i, j, b, left, corner, up
  integer :: rank, ranks, code

  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, code)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks, code)
  first = 1 + rank*n/ranks
  last = (rank + 1)*n/ranks
  allocate (row(first - 1:last), a(first:last))
  row(:) = [(i, i=first - 1, last)]
  a(:) = [(mod(i*i + 3*i, 7_8), i=first, last)]
  do top = 0, n - 1, band
    column = [(top + j, j=1, band)]
    if (rank > 0) call MPI_Recv(column, int(band), MPI_INTEGER8, rank - 1, 1, MPI_COMM_WORLD, &
                                MPI_STATUS_IGNORE, code)
    do j = 1, band
      b = mod(5*(top + j) + (top + j)/3, 7_8)
      corner = row(first - 1)
      left = column(j)
      row(first - 1) = left
      do i = first, last
        up = row(i)
        left = min(left + 1, min(up + 1, corner + merge(0, 1, a(i) == b)))
        row(i) = left
        corner = up
      end do
      column(j) = left
    end do
    if (rank < ranks - 1) call MPI_Send(column, int(band), MPI_INTEGER8, rank + 1, 1, MPI_COMM_WORLD, code)
  end do
  if (last == n) print '(i0)', row(n)
  call MPI_Finalize(code)
end program distance
