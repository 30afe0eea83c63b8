! Roots and quotients that a jammed recurrence can have ahead of time, and those that it cannot.
! distributed: a b
! flags: -O2
program operands_ahead
  implicit none
  integer, parameter :: n = 150, m = 43
  real(8) :: a(n, m), b(n, m), carry, weight, table(n, 2)
!HPF$ DISTRIBUTE (*, BLOCK) :: a, b
  integer :: i, j, pass, top, k

  do j = 1, m
    do i = 1, n
      a(i, j) = mod(i*j + 3*i, 101)
      b(i, j) = 1 + mod(i + 5*j, 7)
    end do
  end do

  ! Each is read before this iteration writes it; the second pass sees the first.
  do j = 1, m
    carry = 0
    do pass = 1, 3
      do i = 1, n
        carry = 0.5d0*carry + sqrt(1 + a(i, j)) + a(i, j)/b(i, j)
        a(i, j) = 0.5d0*a(i, j) + 0.1d0*carry
      end do
    end do
  end do
  call show

  ! Backward, in whole strips, in one short strip, and in none.
  do top = 130, -62, -48
    do j = 1, m
      carry = j
      do i = top, 3, -1
        carry = 0.25d0*carry + sqrt(b(i - 1, j) + i)
        a(i, j) = carry
      end do
    end do
  end do
  call show

  ! The first root is ahead, but the same one after the write is not.
  do j = 1, m
    carry = 1
    do i = 1, n
      carry = 0.5d0*carry + sqrt(a(i, j))
      a(i, j) = carry
      b(i, j) = sqrt(a(i, j)) + 1/(carry + i)
    end do
  end do
  call show

  ! These come from earlier iterations, or from a scalar that the loop sets.
  table = reshape([(i, i = 1, 2*n)], [n, 2])
  do j = 1, m
    do i = 2, n
      k = 1 + mod(i, 2)
      weight = b(i, j) + sqrt(table(i, k))
      a(i, j) = sqrt(a(i - 1, j) + i) + b(i, j)/weight + sqrt(a(2, j) + i)
    end do
  end do
  call show

  ! The outer loop carries the operand.
  do j = 2, m
    do i = 2, n
      a(i, j) = 0.5d0*a(i - 1, j) + sqrt(a(i, j - 1))
    end do
  end do
  call show
contains
  subroutine show
    print '(4es20.11)', sum(a), sum(b), a(3, 1), a(n - 1, m)
  end subroutine show
end program operands_ahead
