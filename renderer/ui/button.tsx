import type { LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactNode } from 'react'

interface Props extends ComponentProps<'button'> {
  icon?: LucideIcon
  look?: 'primary' | 'danger' | 'link'
}

export function Button({ icon: Icon, look, children, ...rest }: Props): ReactNode {
  return (
    <button type="button" className={look === 'link' ? 'link' : `button ${look ?? ''}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  )
}

export function IconButton({
  icon: Icon,
  label,
  quiet,
  ...rest
}: ComponentProps<'button'> & { icon: LucideIcon; label: string; quiet?: true }): ReactNode {
  return (
    <button type="button" className={`button icon ${quiet ? 'quiet' : ''}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  )
}
