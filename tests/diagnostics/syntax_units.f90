! Units that clash, and modules that use each other.
module first
  use second
end module
module second
  use first ! error: [module-cycle]
end module
subroutine twice
end subroutine
subroutine twice ! error: [duplicate-unit]
end subroutine

subroutine split_keyword() bin d(c) ! error: [syntax]
end subroutine split_keyword
